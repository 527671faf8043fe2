# What holds for every estimator to which it applies, at random shapes.

wide_data <- function() {
  n <- sample(6:14, 1)
  p <- 2 * n + sample(0:9, 1)
  list(x = gaussian(n, p), y = rnorm(n), z = gaussian(7, p))
}

test_estimators("it interpolates distinct rows", NULL, {
  for (data in replicate(3, wide_data(), simplify = FALSE)) {
    y <- outcome(data$y)
    expect_equal(predict(fit(data$x, y), data$x), y, tolerance = 1e-6)
    expect_true(interpolates(fit(data$x, y), tolerance = 1e-6))
    classes <- factor(rep_len(c("a", "b", "c"), length(y)))
    if (has("classes")) expect_equal(predict(fit(data$x, classes), data$x), classes)
  }
})

test_estimators("the order of rows and columns does not matter", NULL, {
  for (data in replicate(3, wide_data(), simplify = FALSE)) {
    y <- outcome(data$y)
    expected <- scores(fit(data$x, y), data$z)
    rows <- sample(length(y))
    expect_equal(scores(fit(data$x[rows, ], y[rows]), data$z), expected, tolerance = 1e-6)
    columns <- sample(ncol(data$x))
    if (!has("random")) {
      expect_equal(scores(fit(data$x[, columns], y), data$z[, columns]), expected, tolerance = 1e-6)
    }
  }
})

test_that("for a random estimator, the order of the columns does not matter on average", {
  set.seed(1)
  x <- gaussian(8, 3)
  z <- gaussian(4, 3)
  y <- x[, 1] + rnorm(8)
  for (entry in Filter(function(entry) "random" %in% entry$traits, estimators)) {
    draws <- function(columns) replicate(60, predict(entry$fit(x[, columns], y), z[, columns]))
    gaps <- draws(1:3) - draws(c(2, 3, 1))
    expect_true(all(abs(rowMeans(gaps)) <= 4.5 * apply(gaps, 1, sd) / sqrt(60) + 1e-9))
  }
})

test_estimators("shifting y shifts the predictions", "shifts", {
  for (data in list(wide_data(), list(x = gaussian(30, 3), y = rnorm(30), z = gaussian(7, 3)))) {
    expect_close(
      predict(fit(data$x, data$y + 100), data$z) - 100,
      predict(fit(data$x, data$y), data$z),
      1e-6
    )
  }
})

test_estimators("the smoother's weights times y are the predictions", "smoother", {
  for (data in list(wide_data(), list(x = gaussian(30, 3), y = rnorm(30), z = gaussian(7, 3)))) {
    model <- fit(data$x, data$y)
    z <- rbind(data$z, data$x[1, ] + 1e-3)
    expect_close(smoother_weights(model, z) %*% data$y, predict(model, z), 1e-6)
    expect_close(effective_parameters(model), sum(diag(smoother_weights(model))), 1e-6)
  }
})

test_estimators("a path equals separate fits", "path", {
  data <- wide_data()
  at <- function(value) {
    do.call(fit, c(list(data$x, data$y), stats::setNames(list(value), names(path))))
  }
  place <- stats::setNames(path, sub("iterations", "iteration", names(path)))
  expect_close(
    do.call(predict, c(list(at(path[[1]][3]), data$z), place)),
    sapply(path[[1]], function(value) predict(at(value), data$z))
  )
})

test_estimators("leave-one-out equals refits", "loo", {
  data <- wide_data()
  model <- fit(data$x, data$y)
  refits <- sapply(seq_along(data$y), function(i) {
    if (has("features")) {
      z <- feature_matrix(model, data$x)
      return(predict(fit_linear(z[-i, ], data$y[-i]), z[i, ]))
    }
    predict(fit(data$x[-i, ], data$y[-i]), data$x[i, ])
  })
  expect_close(loo_residuals(model), data$y - refits, 1e-7)
})

# Large enough for the loops to be shared out.
busy_scores <- function(estimators, threads) {
  withr::local_seed(1)
  x <- matrix(rnorm(600 * 40), 600)
  y <- x[, 1] + rnorm(600)
  lapply(estimators, function(entry) {
    short <- if (identical(names(entry$path), "iterations")) list(iterations = 20)
    outcome <- if ("numbers" %in% entry$traits) y else factor(y > 0)
    fit <- do.call(entry$fit, c(list(x, outcome, threads = threads), short))
    predict(fit, rbind(x + 0.1, x - 0.1), type = "score", threads = threads)
  })
}

test_that("results are identical for 1, 2 and 7 threads, and in a fork", {
  expected <- busy_scores(estimators, 2)
  expect_identical(busy_scores(estimators, 1), expected)
  expect_identical(busy_scores(estimators, 7), expected)
  skip_on_os("windows")
  forked <- parallel::mclapply(c(2, 2), busy_scores, estimators = estimators, mc.cores = 2)
  expect_identical(forked, list(expected, expected))
})

test_that("the instruction sets agree to rounding", {
  environment(busy_scores) <- globalenv()
  expected <- busy_scores(estimators, 2)
  for (set in c("baseline", "avx2")) {
    other <- in_new_process(
      function(run, estimators) {
        library(interpolearn)
        list(interpolearn:::cpp_instruction_set(), run(estimators, 2))
      },
      busy_scores,
      estimators,
      env = c(INTERPOLEARN_SIMD = set)
    )
    # A processor may lack the set, but never gets a wider one.
    expect_true(other[[1]] %in% c("baseline", set))
    expect_equal(other[[2]], expected, tolerance = 1e-7)
  }
})
