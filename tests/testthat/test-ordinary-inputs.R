# The table of inputs on which packages of this kind go wrong. Each row names the estimators that it
# can touch, and runs against all of them.

# Data ----

test_estimators("new data are matched by name and label", NULL, {
  data <- transform(people(), y = outcome(y))
  for (model in list(fit(y ~ ., data), fit(data[-1], data$y))) {
    expected <- scores(model, data)
    expect_identical(scores(model, cbind(extra = "x", rev(data))), expected)
    expect_identical(scores(model, transform(data, g = factor(g, c("w", "z", "u", "v")))), expected)
    expect_identical(scores(model, transform(data, g = as.character(g))), expected)
    expect_equal(predict(model, droplevels(data[2, ])), predict(model, data)[2])
    expect_refusal(predict(model, transform(data, g = "new")), "data", '"g".*"new"')
    expect_refusal(predict(model, data[-2]), "data", '"a"')
  }
  expect_refusal(predict(fit(gaussian(12, 2), data$y), gaussian(2, 3)), "data", "3 columns")
})

test_estimators("missing values give NA in new data, and an error in training", NULL, {
  data <- transform(people(), y = outcome(y))
  model <- fit(y ~ ., data)
  holes <- transform(data, a = replace(a, 2, NA), g = replace(g, 5, NA))
  expect_equal(predict(model, holes), replace(predict(model, data), c(2, 5), NA))
  expect_true(is.na(predict(model, holes[2, ])))
  for (bad in c(NA, NaN, Inf)) {
    expect_refusal(
      fit(y ~ ., transform(data, b = replace(b, 4:5, bad))),
      "data",
      '"b".*row 4(.|\n)*impute'
    )
  }
  expect_refusal(fit(y ~ ., transform(data, y = replace(y, 3, NA))), "data", '"y".*row 3')
})

test_estimators("odd names, tables and column types count as their numbers", NULL, {
  skip_if_not_installed("data.table")
  data <- data.frame(1:9, rnorm(9) > 0, .Date(sample(9)), .POSIXct(sample(9), "UTC"))
  names(data) <- c("HLA-A", "1200 nm", "d\u00e9but {x}", "time")
  x <- cbind(sapply(data, as.numeric), gaussian(9, 2))
  y <- outcome(rnorm(9))
  expected <- scores(fit(x, y), x)
  expect_identical(
    scores(fit(data.table::as.data.table(x), y), data.table::as.data.table(x)),
    expected
  )
  data$m <- x[, 5:6]
  data$y <- y
  model <- fit(y ~ ., tibble::as_tibble(data))
  expect_identical(scores(model, data), expected)
  expect_named(augment(model)[1:4], names(data)[1:4])
})

test_estimators("numbers that were read as text are refused", NULL, {
  for (dose in list(c("1,5", "2,5", "3", "4,25"), c("12 %", "3 %", "12 %", "3 %"))) {
    data <- data.frame(y = outcome(c(1, 3, 2, 5)), dose)
    expect_refusal(fit(y ~ ., data), "data", '"dose" is text')
    expect_refusal(fit(dose ~ ., data), "data", "decimal")
  }
})

test_that("a dot over 20,000 columns gives the matrix's fit, at about its size", {
  set.seed(1)
  x <- gaussian(6, 20000)
  data <- as.data.frame(x)
  for (entry in estimators) {
    data$y <- if ("numbers" %in% entry$traits) x[, 1] else gl(2, 3)
    short <- c(
      if (identical(names(entry$path), "iterations")) list(iterations = 2),
      if (identical(names(entry$path), "width")) list(width = 10)
    )
    fit <- function(...) withr::with_seed(1, do.call(entry$fit, c(list(...), short)))
    dotted <- fit(y ~ ., data)
    plain <- fit(x, data$y)
    expect_identical(scores(dotted, data), scores(plain, x))
    expect_lt(length(serialize(dotted, NULL)), length(serialize(plain, NULL)) + 3e6)
  }
})

test_estimators("the smallest and the flattest data work", NULL, {
  y <- outcome(c(1, 2, 4, 8))
  x <- gaussian(4, 8)
  model <- fit(x, y)
  expect_equal(predict(model, x[2, ]), predict(model, x)[2])
  expect_identical(predict(model, x[0, ]), y[0])
  expect_identical(
    predict(fit(x[, 1], y), x[, 1]),
    predict(fit(x[, 1, drop = FALSE], y), x[, 1, drop = FALSE])
  )
  expect_equal(fitted(fit(cbind(x, 1, 0), y)), y, tolerance = 1e-3)
  if (has("numbers")) {
    expect_close(fitted(fit(x[1, , drop = FALSE], 7)), 7, 1e-6)
    expect_close(fitted(fit(x, rep(0.1, 4))), rep(0.1, 4), 1e-3)
    expect_close(fitted(fit(matrix(1, 4, 2), y)), rep(mean(y), 4), 1e-6)
  }
  unused <- factor(c("a", "c", "c", "a"), c("a", "b", "c"))
  if (has("classes")) expect_equal(fitted(fit(x, unused)), unused)
})

test_estimators("duplicated rows with different outcomes give their mean", "numbers", {
  model <- fit(gaussian(3, 8)[c(1, 1, 2, 3), ], c(1, 3, 5, 7))
  expect_close(fitted(model), c(2, 2, 5, 7), 1e-6)
  expect_false(interpolates(model))
})

test_estimators("a misspelt argument or an impossible value is named", NULL, {
  x <- gaussian(6, 3)
  y <- outcome(rnorm(6))
  expect_refusal(fit(x, y, thraeds = 1), "argument", "thraeds")
  expect_refusal(fit(x, y, threads = -1), "argument", "threads")
  for (method in list(
    predict,
    fitted,
    residuals,
    summary,
    glance,
    augment,
    interpolates,
    update,
    autoplot
  )) {
    expect_refusal(method(fit(x, y), lamda = 1), "argument", "lamda")
  }
  expect_error(tidy(fit(x, y), lamda = 1), "lamda")
  if (has("path")) {
    expect_refusal(
      do.call(fit, c(list(x, y), lapply(path, function(values) -1))),
      "argument",
      names(path)
    )
  }
})

test_estimators("work beyond the memory limit is refused, with its size and an alternative", NULL, {
  x <- gaussian(3000, 100)
  y <- outcome(rnorm(3000))
  withr::local_options(interpolearn.max_memory = 1e6)
  expect_refusal(predict(fit(x, y), x), "memory", "[0-9] [MG]B(.|\n)*1 MB. +[A-Z]")
})

# Least squares ----

test_estimators("offsets cost no digits", "linear", {
  expect_close(coef(fit(1.7e9 + 0:9, 2 * (0:9)))[2], 2)
  x <- gaussian(5, 12)
  y <- rnorm(5)
  expect_close(coef(fit(x + 1e6, y))[-1], svd_ridge(x, y)[-1], 1e-7)
})

test_estimators("a column of 1e9 beside one of 1 fits both rows", "linear", {
  expect_close(fitted(fit(diag(c(1e9, 1)), c(1, 1), intercept = FALSE)), c(1, 1))
})

test_estimators(
  "leave-one-out with p > n holds at no penalty, and next to none",
  c("linear", "loo"),
  {
    x <- gaussian(8, 20)
    y <- rnorm(8)
    for (lambda in c(0, 1e-15)) {
      expected <- refit_residuals(x, y, lambda)
      expect_close(loo_residuals(fit(x, y, lambda = lambda)), expected)
      expect_close(loo_residuals(fit_kernel(x, y, kernel_linear(), lambda)), expected)
    }
  }
)

test_that("the NIST problems keep their digits", {
  units <- c(1, 1000, 10, 10, 1000, 1, 1000)
  data <- as.data.frame(round(sweep(as.matrix(longley), 2, units, "*"), 1))
  expect_gte(
    correct_digits(
      coef(fit_linear(Employed ~ ., data)),
      c(
        -3482258.63459582,
        15.0618722713733,
        -0.0358191792925910,
        -2.02022980381683,
        -1.03322686717359,
        -0.0511041056535807,
        1829.15146461355
      )
    ),
    10
  )

  powers <- outer(0:20, 1:5, "^")
  expect_gte(correct_digits(coef(fit_linear(powers, 1 + rowSums(powers))), 1), 9)

  filip <- read.csv(test_path("data", "nist-filip.csv"))
  expect_gte(
    correct_digits(
      coef(fit_linear(outer(filip$x, 1:10, "^"), filip$y)),
      c(
        -1467.48961422980,
        -2772.17959193342,
        -2316.37108160893,
        -1127.97394098372,
        -354.478233703349,
        -75.1242017393757,
        -10.8753180355343,
        -1.06221498588947,
        -0.0670191154593408,
        -0.00246781078275479,
        -0.0000402962525080404
      )
    ),
    7
  )
})

test_that("ill-conditioned spectra with duplicated rows match the SVD on both sides of n = p", {
  skip_if_not_installed("modeldata")
  spectra <- as.matrix(modeldata::meats[1:100])
  fat <- modeldata::meats$fat
  for (n in c(60, 100, 110, 125, 215)) {
    x <- spectra[1:n, ]
    rank <- min(sum(!duplicated(x)) - 1, 100)
    fit <- fit_linear(x, fat[1:n])
    expect_close(coef(fit), svd_ridge(x, fat[1:n], rank = rank), 1e-7)
    expect_equal(summary(fit)$rank, rank)
    expect_close(coef(fit, 1e-9), svd_ridge(x, fat[1:n], 1e-9, rank = rank), 1e-7)
  }
  x <- spectra[1:60, ]
  expect_close(loo_residuals(fit_linear(x, fat[1:60])), refit_residuals(x, fat[1:60], 0), 1e-6)
})

# Kernels, margins and descent ----

test_estimators(
  "distances are exact under a large offset",
  c(
    "kernel",
    "gp",
    "features",
    "knn",
    "hilbert",
    "singular",
    "forest",
    "median",
    "adaptive",
    "boost"
  ),
  {
    x <- cbind(sample(9), sample(9))
    y <- rnorm(9)
    expect_close(predict(fit(x + 1.7e9, y), x + 1.7e9 + 0.25), predict(fit(x, y), x + 0.25), 1e-5)
  }
)

test_estimators("a Gaussian kernel at 1.7e9 has its value", "kernel", {
  model <- fit(1.7e9, 1, kernel = kernel_gaussian(1), intercept = FALSE)
  expect_close(predict(model, 1.7e9 + 0:1), c(1, exp(-1 / 2)), 1e-15)
})

test_estimators("a singular kernel matrix gives the least-norm solution, and its rank", "kernel", {
  x <- gaussian(10, 3)
  y <- rnorm(10)
  model <- fit(x, y, kernel = kernel_linear())
  expect_close(fitted(model), fitted(lm(y ~ x)))
  expect_equal(glance(model)$rank, 3)
})

test_estimators("a process's variance is never negative, and ignores a shift of y", "gp", {
  x <- runif(30)
  spread <- function(y) predict(fit(x, y, kernel = kernel_gaussian(1)), c(x, 3), "sd")
  expect_true(all(spread(sin(x)) >= 0))
  expect_equal(spread(sin(x) + 100), spread(sin(x)))
  expect_close(predict(fit(x, rep(4, 30), noise = "ml"), c(0.5, 9)), c(4, 4))
})

test_estimators(
  "a hard margin follows the scale and the levels, or says that there is none",
  "max_margin",
  {
    x <- c(-2, -1, 1, 2) * 1e-5
    expect_close(coef(fit(x, gl(2, 2), cost = Inf)), c(0, 1e5))
    expect_close(coef(fit(rev(x), rev(gl(2, 2)), cost = Inf)), c(0, 1e5))
    expect_refusal(fit(x, gl(2, 1, 4), cost = Inf), "inseparable", "separates")
  }
)

test_estimators(
  "on large predictors the default step converges, and a large one is an error",
  c("descent", "newton"),
  {
    expect_close(coef(fit(1000 * (1:5), 1:5)), c(0, 0.001), 1e-7)
    expect_refusal(fit(1000 * (1:5), 1:5, step = 3), "divergence", "step")
  }
)

# Trees and neighbours ----

test_estimators("constant and binary columns do not stop a tree", c("forest", "boost"), {
  y <- rnorm(20)
  expect_close(fitted(fit(cbind(0, 0:1, runif(20), 1), y, mtry = 1, max_leaves = 20)), y)
})

test_estimators("adjacent, close and huge values are told apart", "trees", {
  for (x in list(1 + 0:3 * 2^-52, 1 + 0:3 * 1e-9, c(-1.7, 1.5, 1.6, 1.7) * 1e308)) {
    expect_close(fitted(fit(x, c(3, 1, 4, 2))), c(3, 1, 4, 2))
  }
})

test_estimators("one split finds a step under a large offset", c("forest", "boost"), {
  model <- fit(1:40, (1:40 > 20) + 1.7e9, max_leaves = 2)
  expect_close(predict(model, c(20.5, 20.5001)) - 1.7e9, c(0, 1), 1e-5)
})

test_estimators("a row is out of bag only with resampling", c("forest", "median", "adaptive"), {
  expect_refusal(out_of_bag_error(fit(1:9, rnorm(9))), "unsupported", "bootstrap")
})

test_that("neighbouring seeds give independent trees", {
  x <- withr::with_seed(1, gaussian(60, 6))
  for (split in c("cart", "median", "centered", "adaptive")) {
    trees <- lapply(1:10, function(seed) {
      withr::with_seed(seed, fit_forest(x, x[, 1], split, 50))$trees
    })
    expect_length(unique(unlist(trees, recursive = FALSE)), 500)
  }
})

test_estimators("a row is left out by its index, and coincident rows give their mean", "local", {
  model <- fit(c(0, 0, 5), c(1, 9, 4))
  expect_equal(loo_residuals(model)[1], 1 - 9)
  expect_identical(predict(model, 0), 5)
})

test_estimators("tied neighbours share their weight in any order", "knn", {
  for (rows in list(1:4, 4:1)) {
    expect_close(predict(fit(c(0.5, 1, -1, 3)[rows], c(2, 4, 8, 16)[rows], k = 2), 0), (2 + 6) / 2)
  }
})

test_estimators(
  "a narrow Gaussian window far from all points gives the nearest label",
  "singular",
  {
    expect_equal(
      predict(fit(1:3, c(5, 6, 7), window = window_gaussian(), bandwidth = 1e-3), 1000),
      7
    )
  }
)

test_estimators(
  "thousands of identical rows give their mean",
  c(
    "linear",
    "descent",
    "features",
    "knn",
    "hilbert",
    "singular",
    "forest",
    "median",
    "adaptive",
    "boost",
    "spiked"
  ),
  {
    y <- rnorm(20001)
    expect_close(predict(fit(rbind(matrix(1, 20000, 2), 2), y), c(1, 1)), mean(y[-20001]), 1e-5)
  }
)
