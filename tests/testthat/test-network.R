plain_network <- function(theta, x, sizes, phi, sigma_w = sqrt(2), sigma_b = 0.1) {
  for (l in seq_len(length(sizes) - 1)) {
    used <- seq_len((sizes[l] + 1) * sizes[l + 1])
    x <- cbind(sigma_w / sqrt(sizes[l]) * x, sigma_b) %*% matrix(theta[used], ncol = sizes[l + 1])
    theta <- theta[-used]
    if (length(theta) > 0) x <- phi(x)
  }
  x
}

differences <- function(f, theta, h = 1e-5) {
  sapply(seq_along(theta), function(j) {
    c(f(replace(theta, j, theta[j] + h)) - f(replace(theta, j, theta[j] - h))) / (2 * h)
  })
}

test_that("outputs and gradients agree with plain R and finite differences", {
  set.seed(1)
  x <- gaussian(150, 3)
  y <- factor(sample(3, 150, TRUE))
  signs <- 2 * outer(as.integer(y), 1:3, "==") - 1
  losses <- list(
    squared = function(f) (f - (signs + 1) / 2)^2 / 2,
    logistic = function(f) log1p(exp(-signs * f)),
    exponential = function(f) exp(-signs * f)
  )
  units <- list(
    list("relu", function(t) pmax(t, 0)),
    list("tanh", tanh),
    list(sin, sin),
    list("erf", function(t) 2 * pnorm(t * sqrt(2)) - 1)
  )
  for (unit in units) {
    for (loss in names(losses)) {
      fit <- fit_network(x, y, 4, 2, unit[[1]], loss = loss, iterations = 1, step = 1e-3)
      start <- unname(coef(fit, 0))
      outputs <- function(theta) plain_network(theta, x, c(3, 4, 4, 3), unit[[2]])
      objective <- function(theta) sum(losses[[loss]](outputs(theta))) / 150
      expect_close(predict(fit, type = "score", iteration = 0), outputs(start))
      expect_close((start - coef(fit)) / 1e-3, differences(objective, start, 1e-6), 1e-6)
      expect_close(trajectory(fit)$loss[1], objective(start))
    }
  }
})

test_that("the tangent kernel, the linearisation and the Hessian are those of finite differences", {
  set.seed(2)
  x <- gaussian(7, 2)
  y <- gaussian(7, 2)
  for (unit in list(list("tanh", tanh), list("abs", abs))) {
    fit <- fit_network(x, y, 5, 2, unit[[1]], iterations = 5)
    outputs <- function(theta) plain_network(theta, x, c(2, 5, 5, 2), unit[[2]])
    loss <- function(theta) sum((outputs(theta) - y)^2) / 14
    start <- unname(coef(fit, 0))
    jacobian <- differences(outputs, start)
    expect_close(empirical_ntk(fit, iteration = 0, output = 2), tcrossprod(jacobian[8:14, ]), 1e-7)
    flow <- eigen(tcrossprod(jacobian) / 7)
    left <- flow$vectors %*%
      (exp(-3 * flow$values) * crossprod(flow$vectors, c(y - outputs(start))))
    expect_close(linearization(fit, time = 3), y - c(left), 1e-7)
    hessian <- differences(function(theta) differences(loss, theta, 1e-4), start, 1e-4)
    expect_close(hessian_eigenvalues(fit, 3, 0), eigen(hessian, symmetric = TRUE)$values[1:3], 1e-5)
    along <- replace(0 * start, 3, 1)
    expect_close(loss_slice(fit, 2 * along, at = 0.5, iteration = 0)$loss, loss(start + along / 2))
  }
})

test_that("every method trains with its default step", {
  set.seed(3)
  x <- gaussian(20, 10)
  y <- 100 * x[, 1]
  for (parametrization in c("ntk", "mean_field")) {
    for (method in c("gd", "sgd", "momentum", "nesterov", "normalized", "adagrad", "adam")) {
      train <- function(y, ...) {
        fit_network(x, y, 50, parametrization = parametrization, method = method, ...)
      }
      expect_lt(glance(train(y))$train, 0.05 * mean(y^2))
      expect_true(interpolates(train(y > 0)))
      expect_true(interpolates(train(y > 0, loss = "exponential")))
    }
  }
  expect_true(interpolates(fit_network(x, y, method = "momentum", iterations = 1e4)))
  expect_refusal(fit_network(x, y, step = 1e3), "divergence")
  expect_refusal(
    fit_network(x, y, depth = 2, parametrization = "mean_field"),
    "argument",
    "one hidden"
  )
})

test_that("threads and reruns change nothing", {
  x <- withr::with_seed(4, gaussian(300, 20))
  run <- function(...) withr::with_seed(1, fit_network(x, x[, 1] > 0, 1000, ...))
  expect_identical(
    coef(run(iterations = 9, threads = 2), 7),
    coef(run(iterations = 7, threads = 1))
  )
})

test_that("the infinite ensemble follows its formula at any time", {
  set.seed(5)
  x <- gaussian(6, 3)
  z <- gaussian(4, 3)
  y <- rnorm(6)
  fit <- fit_kernel(x, y, kernel_ntk(2, "erf"), intercept = FALSE)
  gram <- eigen(kernel_matrix(kernel_ntk(2, "erf"), x))
  weights <- kernel_matrix(kernel_ntk(2, "erf"), z, x) %*%
    gram$vectors %*%
    ((1 - exp(-2 * gram$values / 6)) / gram$values * t(gram$vectors))
  both <- cbind(diag(4), -weights)
  covariance <- both %*% kernel_matrix(kernel_nngp(2, "erf"), rbind(z, x)) %*% t(both)
  expect_close(predict(fit, z, time = c(0, 2, Inf)), cbind(0, weights %*% y, predict(fit, z)))
  expect_close(predict(fit, z, "covariance", time = 2), covariance)
  expect_close(predict(fit, z, "interval", time = 2)$sd, sqrt(diag(covariance)))
  centred <- fit_kernel(x[c(1:6, 1), ], c(y, 3), kernel_ntk())
  expect_close(predict(centred, z, time = Inf), predict(centred, z))
  expect_refusal(predict(fit_kernel(x, y), z, "sd"), "unsupported", "fit_gp")
})

test_that("the F1 bounds enclose the optimum, and the best unit beats a search", {
  set.seed(6)
  fit <- fit_network(
    rbind(diag(2), -diag(2)),
    c(1, -1, 1, -1),
    100,
    1,
    "relu",
    "mean_field",
    "exponential",
    "normalized",
    1e4,
    intercept = FALSE
  )
  bounds <- f1_margin(fit)
  expect_true(bounds[["lower"]] <= 0.25 && bounds[["upper"]] >= 0.25)
  expect_lt(diff(bounds), 0.01)
  for (d in 2:3) {
    x <- round(gaussian(10, d) * 2)
    w <- rnorm(10)
    b <- gaussian(1e5, d)
    searched <- max(abs(pmax((b / sqrt(rowSums(b^2))) %*% t(x), 0) %*% w))
    exact <- best_unit(x, cbind(w))$values
    expect_true(exact >= searched && exact < 1.02 * searched && exact <= unit_bound(w, x))
  }
  for (type in c("surface", "convergence", "neurons", "slice")) {
    expect_draws(autoplot(fit, type))
  }
})

test_that("curves sweep width and iteration, and the ensemble draws", {
  set.seed(7)
  curve <- risk_curve(
    problem_regression(10),
    fit_network,
    list(width = c(5, 50), iteration = c(1, 200)),
    reps = 2
  )
  expect_true(all(curve$train[curve$iteration == 200] < curve$train[curve$iteration == 1]))
  fit <- fit_network(1:4 / 4, c(1, 0, 1, 1), 50, iterations = 50)
  expect_draws(autoplot(fit, "ensemble", networks = 2))
  expect_draws(autoplot(fit, "slice", dimensions = 2))
})
