awkward_designs <- function() {
  wide <- gaussian(9, 20)
  tall <- gaussian(20, 4)
  list(
    wide = wide,
    tall = tall,
    square = gaussian(8, 8),
    threshold = gaussian(8, 7),
    duplicated = wide[c(1:9, 1), ],
    collinear = cbind(tall, tall[, 1] + tall[, 2]),
    singleton = cbind(tall, c(1, rep(0, 19))),
    outlier = rbind(tall, c(1e7, 0, 0, 0))
  )
}

test_that("leave-one-out equals refitting, down to no penalty", {
  set.seed(1)
  for (x in awkward_designs()) {
    y <- rnorm(nrow(x))
    for (intercept in c(TRUE, FALSE)) {
      path <- fit_linear(x, y, c(0, 1e-15, 1e-3, 1), intercept)$path
      for (k in 1:4) {
        expected <- refit_residuals(x, y, path$lambda[k], intercept)
        expect_close(loo_residuals(fit_linear(x, y, path$lambda[k], intercept)), expected, 1e-6)
        expect_close(path$loo[k], mean(expected^2), 1e-6)
      }
    }
  }
})

test_that("smoother weights, their trace and GCV match the hat matrix", {
  set.seed(2)
  for (x in awkward_designs()[1:7]) {
    n <- nrow(x)
    y <- rnorm(n)
    new <- gaussian(5, ncol(x))
    for (lambda in c(0, 1e-12, 0.2)) {
      fit <- fit_linear(x, y, lambda)
      map <- svd_ridge(x, diag(n), lambda)
      expect_close(smoother_weights(fit, new), cbind(1, new) %*% map, 1e-8)
      expect_close(effective_parameters(fit), sum(diag(cbind(1, x) %*% map)))
      expect_close(effective_parameters(fit, new), n * sum((cbind(1, new) %*% map)^2) / 5, 1e-8)
    }
    hat <- cbind(1, x) %*% map
    expect_close(summary(fit)$gcv, mean((y - hat %*% y)^2) / (1 - mean(diag(hat)))^2)
  }
})

test_that("GCV has its limit at an interpolating fit", {
  set.seed(3)
  x <- gaussian(10, 30)
  y <- rnorm(10)
  inverse <- solve(tcrossprod(x))
  expected <- mean((inverse %*% y)^2) / mean(diag(inverse))^2
  expect_close(summary(fit_linear(x, y, intercept = FALSE))$gcv, expected)
})

test_that("several outputs are assessed together", {
  set.seed(4)
  x <- gaussian(12, 5)
  y <- gaussian(12, 2)
  fit <- fit_linear(x, y, c(0.1, 1))
  expected <- apply(y, 2, refit_residuals, x = x, lambda = 1)
  expect_close(loo_residuals(fit, lambda = 1), expected)
  expect_close(fit$path$loo[2], sum(expected^2) / 12)
  expect_close(fit$path$train[2], sum(residuals(fit, lambda = 1)^2) / 12)
})

test_that("lambda = 'loo' finds the best penalty at any scale", {
  set.seed(5)
  x <- gaussian(40, 60)
  y <- x[, 1:10] %*% rep(1, 10) + 2 * rnorm(40)
  fit <- fit_linear(x, y, "loo")
  loss <- function(log_lambda) mean(refit_residuals(x, y, exp(log_lambda))^2)
  expect_lt(mean(loo_residuals(fit)^2), 1.002 * optimize(loss, c(-8, 8))$objective)
  expect_close(fit_linear(x * 1e8, y, "loo")$lambda, fit$lambda * 1e16, 1e-6)
  expect_close(coef(fit), svd_ridge(x, y, fit$lambda))
  expect_equal(fit$path$lambda[1], 0)
})

test_that("the summary gives rank, condition number and norm", {
  set.seed(6)
  x <- gaussian(15, 40)
  y <- rnorm(15)
  facts <- summary(fit_linear(x, y))
  values <- svd(scale(x, scale = FALSE))$d
  expect_equal(facts$rank, 14)
  expect_close(facts$condition_number, values[1] / values[14])
  expect_close(facts$norm, sqrt(sum(svd_ridge(x, y)[-1]^2)))
  expect_true(facts$interpolates)
  expect_output(print(facts), "interpolates +yes")
  expect_false(interpolates(fit_linear(x, y + 1e9, lambda = 0.01)))
  expect_true(interpolates(fit_linear(x, y + 1e9)))
})
