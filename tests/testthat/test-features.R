test_that("a fit is least squares on its feature matrix, by every route", {
  set.seed(1)
  routes <- list(held = c(60, 20), dual = c(60, 200), streamed = c(20, 5e5), tall = c(60000, 150))
  for (shape in routes) {
    x <- gaussian(shape[1], 5)
    y <- cbind(sin(x[, 1]), rnorm(shape[1]))
    z <- gaussian(3, 5)
    for (intercept in c(TRUE, FALSE)) {
      fit <- fit_features(x, y, shape[2], lambda = 1e-4 * intercept, intercept = intercept)
      linear <- fit_linear(feature_matrix(fit, x), y, fit$lambda, intercept)
      expect_close(coef(fit), coef(linear), 1e-7)
      expect_close(predict(fit, z), predict(linear, feature_matrix(fit, z)), 1e-7)
      expect_close(summary(fit)$norm, sqrt(sum(tail(coef(linear), shape[2])^2)), 1e-7)
      if (shape[1] == 60) expect_close(loo_residuals(fit), loo_residuals(linear), 1e-7)
    }
  }
})

test_that("widths are nested, and one pass equals separate fits", {
  set.seed(2)
  y <- rnorm(25)
  # In one dimension the features are far too ill conditioned for a Gram matrix.
  for (x in list(gaussian(25, 4), cbind(seq(-3, 3, length.out = 25)))) {
    grow <- function(width, ...) {
      set.seed(1)
      fit_features(x, y, width, features_fourier(0.45), ...)
    }
    widths <- c(3, 15, 40, 90)
    for (lambda in c(0, 0.01)) {
      separate <- sapply(widths, function(width) predict(grow(width, lambda), x + 0.1))
      expect_close(predict(grow(widths, lambda), x + 0.1, width = widths), separate, 1e-5)
      expect_close(predict(grow(90, lambda), x + 0.1, width = rev(widths)), separate[, 4:1], 1e-5)
    }
    expect_true(interpolates(grow(90), tolerance = 1e-4))
    tuned <- grow(40, "loo")
    expect_close(mean(loo_residuals(tuned)^2), min(tuned$path$loo), 1e-6)
    expect_close(smoother_weights(tuned, x + 0.1) %*% y, predict(tuned, x + 0.1), 1e-6)
  }
})

test_that("features tend to their kernels", {
  set.seed(3)
  x <- gaussian(3, 4)
  cube <- function(t) t^3 / 4
  maps <- c(
    list(features_fourier(2), features_network(weights = "sphere")),
    lapply(list("relu", "abs", "erf", "tanh", cube), features_network)
  )
  for (features in maps) {
    z <- feature_matrix(features, x, 40000)
    limit <- kernel_matrix(fit_features(x, 1:3, Inf, features)$kernel, x)
    for (i in 1:3) {
      expect_lt(abs(sum(z[1, ] * z[i, ]) - limit[1, i]), 4 * sd(z[1, ] * z[i, ]) * 200)
    }
  }
  waves <- function(offset) {
    withr::with_seed(1, feature_matrix(features_fourier(1), 0:3 + offset, 50))
  }
  expect_identical(waves(1.7e9), waves(0))
})

test_that("the random-features limit has its reference values", {
  risks <- risk_random_features(c(1, 6, 1, 6), 3, lambda = c(0, 0, 0.01, 0.01))
  expect_close(risks$bias, c(0.6718593080, 0.1726269344, 0.6345970570, 0.1411066037))
  expect_close(risks$variance, c(0.5, 1.3223087223, 0.4122759127, 0.5929786259))
  expect_close(risk_random_features(2, 3, 1, 0.25, 0.05, nonlinear = 0.5)$risk, 1.0909, 1e-4)
  for (lambda in c(0, 0.3)) {
    expect_equal(
      risk_random_features(1e9, 3, lambda = lambda),
      risk_random_features(Inf, 3, lambda = lambda),
      tolerance = 1e-6
    )
  }
  expect_equal(risk_random_features(3, 3)$bias, Inf)
  expect_close(unlist(risk_random_features(c(6, Inf), 3, activation = "abs")[1:2]), c(2, 1, 1, 0))
  expect_equal(
    risk_random_features(2, 3, activation = function(t) pmax(t, 0)),
    risk_random_features(2, 3)
  )
  expect_refusal(risk_random_features(2, 3, activation = identity), "argument", "linear")
})

test_that("a curve over the width has the kernel limit as a line", {
  problem <- problem_data(mpg ~ scale(wt) + scale(hp) + scale(qsec), mtcars, n = 15)
  curve_of <- function(...) withr::with_seed(1, risk_curve(problem, ..., reps = 3))
  curve <- curve_of(fit_features, list(width = c(3, 10, 60)))
  expect_equal(curve$width, c(3, 10, 60))
  expect_close(
    curve$risk,
    curve_of(function(x, y, width) fit_features(x, y, width), list(width = c(3, 10, 60)))$risk,
    1e-6
  )
  plot <- autoplot(curve)
  limits <- Filter(function(layer) inherits(layer$geom, "GeomHline"), plot$layers)[[2]]$data
  expect_close(limits$y, curve_of(fit_kernel, list(lambda = 0))$risk, 1e-6)
  expect_draws(plot)
})

test_that("a large fit keeps its digits, whether or not single precision can guide it", {
  set.seed(8)
  x <- gaussian(1030, 12)
  y <- cbind(sin(x[, 1]), rnorm(1030))
  cases <- list(
    list(x = x, lambda = 0),
    list(x = x, lambda = 1e-4),
    list(x = x[c(1:1029, 1), ], lambda = 0),
    # Single precision fails at once, or only after some rounds of refinement.
    list(x = x[, 1:2], lambda = 1e-10),
    list(x = x[, 1:2], lambda = 2e-9),
    list(x = x[, 1:2], lambda = 4e-9)
  )
  for (case in cases) {
    fit <- fit_features(case$x, y, 2100, features_fourier(2), lambda = case$lambda)
    linear <- fit_linear(feature_matrix(fit, case$x), y, case$lambda)
    expect_close(coef(fit), coef(linear), if (ncol(case$x) == 2) 1e-5 else 1e-9)
  }
})
