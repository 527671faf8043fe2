test_that("a tree on all features is the brute-force tree", {
  set.seed(1)
  # Continuous, lightly tied and few-valued columns take different searches.
  x <- cbind(rnorm(150), round(runif(150), 2), sample(9, 150, TRUE))
  z <- x[sample(150), ] + gaussian(150, 3) / 50
  y <- x[, 1] + sin(6 * x[, 2]) + x[, 3] / 4 + rnorm(150)
  weights <- rexp(150)
  for (outcome in list(y, cbind(y, rnorm(150)))) {
    tree <- function(...) predict(fit_forest(x, outcome, trees = 1, mtry = 3, ...), z)
    expect_close(tree(max_leaves = 7), plain_cart(x, outcome, z, 7))
    expect_close(
      tree(depth = 2, weights = weights),
      plain_cart(x, outcome, z, weights = weights, depth = 2)
    )
    expect_close(tree(min_leaf_size = 12), plain_cart(x, outcome, z, size = 12))
  }
  for (count in c(2, 4)) {
    classes <- cut(y, count)
    fit <- fit_forest(x, classes, trees = 1, mtry = 3, max_leaves = 5, weights = weights)
    expect_close(
      predict(fit, z, type = "prob"),
      plain_cart(x, diag(count)[classes, ], z, 5, weights)
    )
  }
  # Small nodes have tied cuts, but those part the training rows alike.
  expect_close(
    fitted(fit_forest(x, y, trees = 1, mtry = 3, depth = 6)),
    plain_cart(x, y, x, depth = 6)
  )
})

test_that("sorting on demand and stopping early find the best cut", {
  set.seed(2)
  x <- cbind(rnorm(300), matrix(0, 300, 30))
  y <- rnorm(300)
  expect_close(
    fitted(fit_forest(x, y, trees = 1, mtry = 1, depth = 4)),
    plain_cart(x[, 1, drop = FALSE], y, x, depth = 4)
  )
  wide <- gaussian(7, 60)
  expect_close(
    fitted(fit_forest(wide, y[1:7], trees = 1, mtry = 60, depth = 1)),
    plain_cart(wide, y[1:7], wide, depth = 1)
  )
})

test_that("awkward columns still interpolate", {
  set.seed(3)
  y <- rnorm(100)
  expect_true(interpolates(fit_forest(cbind(1, 0:1, runif(100)), y, trees = 20, mtry = 1)))
  expect_true(interpolates(fit_forest(expand.grid(0:1, 0:1), c(0, 1, 1, 0), trees = 5)))
  columns <- list(
    1 + 0:99 * 2^-52,
    0:99 * 1e-9,
    seq(-1, 1, length.out = 100) * 1.7e308,
    0:99 * 5e-324
  )
  for (x in columns) {
    for (split in c("cart", "median")) {
      expect_close(fitted(fit_forest(x, y, split, trees = 2)), y, 1e-15)
    }
  }
  for (unit in c(1e-200, 1e200)) {
    expect_close(fitted(fit_forest(1:100, y * unit, trees = 2)) / unit, y)
  }
  stump <- fit_forest(1:40, (1:40 > 20) + 1.7e9, trees = 1, max_leaves = 2)
  expect_equal(predict(stump, c(20.5, 20.5001)) - 1.7e9, c(0, 1))
  for (split in c("cart", "median", "adaptive")) {
    fit <- fit_forest(c(rep(1, 20000), 2), c(1:20000, 7), split, trees = 2)
    expect_equal(predict(fit, 1:2), c(10000.5, 7))
    expect_false(interpolates(fit))
  }
})

test_that("trees are independent across seeds, and do not depend on threads or row order", {
  set.seed(4)
  x <- gaussian(200, 6)
  y <- round(rnorm(200))
  z <- gaussian(30, 6)
  grow <- function(seed, rows = 1:200, ...) {
    set.seed(seed)
    fit_forest(x[rows, ], y[rows], trees = 50, ...)
  }
  each <- do.call(cbind, lapply(1:10, function(seed) tree_predictions(grow(seed), z)))
  expect_equal(anyDuplicated(t(each)), 0)
  expect_identical(grow(1, threads = 1, bootstrap = TRUE), grow(1, threads = 7, bootstrap = TRUE))
  expect_close(predict(grow(1, 200:1), z), predict(grow(1), z))
})

test_that("a path gives the forests that smaller settings grow", {
  set.seed(5)
  z <- gaussian(40, 4) + rep(colMeans(iris[1:4]), each = 40)
  for (y in list(iris$Species, rnorm(150))) {
    grow <- function(...) {
      set.seed(1)
      fit_forest(unname(as.matrix(iris[1:4])), y, bootstrap = TRUE, ...)
    }
    full <- grow(trees = 9)
    expect_identical(predict(full, z, "score", trees = 4), predict(grow(trees = 4), z, "score"))
    for (leaves in c(1, 3, 8)) {
      expect_close(
        predict(full, z, "score", max_leaves = leaves),
        predict(grow(trees = 9, max_leaves = leaves), z, "score")
      )
    }
  }
  expect_equal(colnames(predict(full, z, trees = c(5, 2))), c("5", "2"))
  expect_refusal(predict(full, z, trees = 10), "argument", "trees")
  expect_refusal(
    predict(grow(trees = 2, max_leaves = 4), z, max_leaves = 5),
    "argument",
    "max_leaves"
  )

  separately <- function(x, y, ...) fit_forest(x, y, ...)
  path <- data.frame(max_leaves = c(2, 5, Inf, Inf), trees = c(1, 1, 1, 6))
  curves <- lapply(list(fit_forest, separately), function(learner) {
    set.seed(1)
    replicates(risk_curve(problem_data(Species ~ ., iris, 60), learner, path, reps = 3))
  })
  expect_equal(curves[[1]], curves[[2]])
})

test_that("a factor is one variable, ordered by the outcome", {
  set.seed(6)
  data <- data.frame(g = factor(rep(letters[1:6], 10)), u = rnorm(60))
  data$y <- data$g %in% c("a", "d", "e") + rnorm(60) / 100
  stump <- fit_forest(y ~ ., data, trees = 1, mtry = 2, max_leaves = 2)
  expect_close(fitted(stump), ave(data$y, data$y > 0.5))
  expect_named(variable_importance(stump), c("g", "u"))
  expect_identical(predict(stump, transform(data, g = factor(g, letters[6:1]))), fitted(stump))
  expect_refusal(predict(stump, transform(data, g = "z")), "data", '"z"')
  classes <- factor(c(1, 2, 3, 1, 1, 3)[data$g])
  expect_equal(fitted(fit_forest(data["g"], classes, trees = 1, max_leaves = 3)), classes)
})

test_that("weights, proximities and single trees add up to the prediction", {
  set.seed(7)
  x <- uniform(40, 2)
  y <- rnorm(40)
  z <- rbind(uniform(9, 2), NA)
  for (split in c("cart", "median", "centered", "adaptive")) {
    for (aggregate in c("nonempty", "all", "kernel")) {
      fit <- fit_forest(
        x,
        y,
        split,
        3,
        aggregate,
        depth = 6,
        bootstrap = TRUE,
        weights = c(0, rexp(39))
      )
      expect_close(smoother_weights(fit, z) %*% y, predict(fit, z))
      expect_close(
        as.matrix(smoother_weights(fit, z, sparse = TRUE))[-10, ],
        smoother_weights(fit, z)[-10, ]
      )
    }
  }
  fit <- fit_forest(x, y, trees = 7, min_leaf_size = 3)
  each <- tree_predictions(fit, z)
  expect_close(rowMeans(each), predict(fit, z))
  same_leaf <- lapply(1:7, function(t) outer(each[, t], tree_predictions(fit)[, t], "=="))
  expect_close(proximities(fit, z), Reduce(`+`, same_leaf) / 7)
  expect_close(leaf_counts(fit, z), sapply(same_leaf, rowSums))
  expect_close(colSums(2^-leaf_depths(fit) / leaf_counts(fit)), rep(1, 7))
  expect_close(effective_parameters(fit), mean(tree_shapes(fit)$leaves))
  expect_equal(
    dim(tree_predictions(fit_forest(Species ~ ., iris, trees = 4), iris[1:2, ])),
    c(2, 4, 3)
  )
})

test_that("out-of-bag predictions use the trees that did not draw the row", {
  set.seed(8)
  x <- gaussian(500, 2)
  y <- rnorm(500)
  for (bootstrap in c(TRUE, FALSE)) {
    fit <- fit_forest(
      x,
      y,
      trees = 6,
      bootstrap = bootstrap,
      sample_fraction = if (bootstrap) 1 else 0.4
    )
    each <- tree_predictions(fit)
    drawn <- each == y
    expect_lt(abs(mean(drawn) - if (bootstrap) 1 - exp(-1) else 0.4), 4 * 0.5 / sqrt(3000))
    expected <- rowMeans(replace(each, drawn, NA), na.rm = TRUE)
    expect_equal(out_of_bag(fit), replace(expected, is.nan(expected), NA))
    expect_close(out_of_bag_error(fit), mean((y - expected)^2, na.rm = TRUE))
  }
  expect_refusal(out_of_bag_error(fit_forest(x, y, trees = 2)), "unsupported", "bootstrap")
  expect_refusal(loo_residuals(fit), "unsupported", "out_of_bag")
})

test_that("importance finds the signal", {
  set.seed(9)
  x <- uniform(1000, 3)
  y <- as.numeric(x[, 2] > 0.5)
  full <- fit_forest(x, y + rnorm(1000), trees = 3)
  expect_close(sum(variable_importance(full)), mean((full$y - mean(full$y))^2))
  classes <- fit_forest(x, factor(y), trees = 3)
  expect_close(sum(variable_importance(classes)), 2 * mean(y) * (1 - mean(y)))

  # Shuffling the one feature that counts makes half of the predictions wrong.
  fit <- fit_forest(x, y, trees = 20, mtry = 3, bootstrap = TRUE)
  for (importance in list(
    variable_importance(fit, "permutation"),
    variable_importance(fit, "permutation", x, y)
  )) {
    expect_lt(max(abs(importance - c(0, 0.5, 0))), 4 * 0.5 / sqrt(20 * 360))
  }
  expect_refusal(variable_importance(classes, "permutation"), "unsupported", "newdata")
})

test_that("test error on real data is level with ranger's", {
  skip_if_not_installed("ranger")
  skip_if_not_installed("modeldata")
  set.seed(10)
  data <- modeldata::concrete
  ranger <- function(x, y) {
    ranger::ranger(
      x = x,
      y = y,
      num.trees = 50,
      mtry = 2,
      min.node.size = 1,
      replace = FALSE,
      sample.fraction = 1,
      num.threads = 2
    )
  }
  risks <- sapply(list(ranger, function(x, y) fit_forest(x, y, trees = 50)), function(learner) {
    set.seed(1)
    replicates(risk_curve(
      problem_data(compressive_strength ~ ., data),
      learner,
      list(n = 700),
      reps = 8
    ))$risk
  })
  gaps <- risks[, 2] - risks[, 1]
  expect_lt(mean(gaps), 4 * sd(gaps) / sqrt(8))
})

test_that("impossible settings are refused, and damage never crashes", {
  grow <- function(...) fit_forest(mpg ~ ., mtcars, ...)
  expect_refusal(grow(mtry = 11), "argument", "mtry")
  expect_refusal(grow("median", mtry = 2), "argument", "mtry")
  expect_refusal(grow(ntree = 2), "argument", "ntree")
  expect_refusal(grow(weights = 1:3), "argument", "weights")
  expect_refusal(grow(domain = c(0, 100)), "data", "disp")
  expect_refusal(grow(trees = 2e9), "memory", "fewer trees")
  expect_refusal(coef(grow(trees = 1)), "unsupported", "importance")

  set.seed(11)
  fit <- grow(trees = 2, min_leaf_size = 2)
  outcomes <- replicate(200, {
    links <- fit$trees[[1]][[2]]
    fit$trees[[1]][[2]][sample(length(links), 1)] <- sample(c(-1e9L, -40:20, 1e9L, NA), 1) |>
      as.integer()
    inherits(
      try(
        list(predict(fit), predict(fit, max_leaves = 9), interpolation_volume(fit)),
        silent = TRUE
      ),
      "try-error"
    )
  })
  expect_true(any(outcomes))
  fit$trees[[2]][[1]] <- 1
  expect_refusal(predict(fit), "fit", "damaged")
})

test_that("forests can be plotted", {
  set.seed(12)
  fit <- fit_forest(mpg ~ wt + hp, mtcars, trees = 20, bootstrap = TRUE)
  for (type in c("surface", "importance", "errors", "partition", "zone")) {
    expect_draws(autoplot(fit, type))
  }
  boxes <- autoplot(fit, "partition", tree = 2)$layers[[1]]$data
  expect_close(
    sum((boxes$xmax - boxes$xmin) * (boxes$ymax - boxes$ymin)),
    diff(range(mtcars$wt)) * diff(range(mtcars$hp))
  )
  expect_output(print(summary(fit)), "out of bag error")
})
