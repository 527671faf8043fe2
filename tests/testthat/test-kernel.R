test_that("kernel ridge solves its system, along a path and with leave-one-out", {
  set.seed(1)
  x <- gaussian(150, 3)
  z <- gaussian(7, 3)
  y <- gaussian(150, 2)
  gram <- exp(-distances(x))
  for (intercept in c(TRUE, FALSE)) {
    path <- fit_kernel(x, y, kernel_laplace(1), c(0, 0.01), intercept)
    for (lambda in c(0, 0.01)) {
      weights <- bordered_weights(gram, exp(-distances(z, x)), 150 * lambda, intercept)
      fit <- fit_kernel(x, y, kernel_laplace(1), lambda, intercept)
      expect_close(predict(fit, z), weights %*% y)
      expect_close(predict(path, z, lambda = lambda), weights %*% y)
      expect_close(smoother_weights(fit, z), weights)
      duals <- tail(coef(fit), 150)
      expect_close(summary(fit)$norm^2, sum(duals * gram %*% duals))
      refit <- bordered_weights(
        gram[-5, -5],
        gram[5, -5, drop = FALSE],
        150 * lambda,
        intercept
      ) %*%
        y[-5, ]
      expect_close(loo_residuals(fit)[5, ], y[5, ] - refit)
      expect_close(path$path$loo[path$path$lambda == lambda], sum(loo_residuals(fit)^2) / 150)
    }
  }
  given <- fit_kernel(gram, y, kernel_precomputed(), "loo")
  expect_close(
    predict(given, exp(-distances(z, x))),
    predict(fit_kernel(x, y, kernel_laplace(1), given$lambda), z)
  )
})

test_that("a singular kernel matrix gives the least-squares solution of least norm, and its rank", {
  set.seed(2)
  x <- gaussian(40, 3)
  y <- rnorm(40)
  z <- gaussian(5, 3)
  for (intercept in c(TRUE, FALSE)) {
    fit <- fit_kernel(x, y, kernel_linear(), c(0, 1e-14, 0.1), intercept)
    linear <- fit_linear(x, y, c(0, 1e-14, 0.1), intercept)
    expect_close(
      predict(fit, z, lambda = fit$path$lambda),
      predict(linear, z, lambda = fit$path$lambda)
    )
    expect_equal(fit$path, linear$path)
    expect_equal(summary(fit)$rank, 3)
  }
  expect_close(fitted(fit_kernel(x[, 1], y, kernel_polynomial(3))), fitted(lm(y ~ poly(x[, 1], 3))))
  expect_close(predict(fit_kernel(1.7e9 + 0:9, 2 * (0:9), kernel_linear()), 1.7e9 + 10), 20)
  twice <- fit_kernel(c(1, 1, 2, 3), c(1, 3, 5, 7), kernel_laplace())
  expect_close(fitted(twice), c(2, 2, 5, 7))
  expect_false(interpolates(twice))
  expect_close(predict(fit_kernel(c(1, 1, 1), 1:3), 5), 2)

  line <- seq(0, 1, length.out = 30)
  between <- line[-1] - 0.017
  fit <- fit_kernel(line, sin(6 * line))
  expect_lt(summary(fit)$rank, 20)
  expect_lt(max(abs(predict(fit, between) - sin(6 * between))), 1e-4)
  noisy <- sin(6 * line) + rnorm(30, sd = 0.1)
  expect_lt(max(abs(predict(fit_kernel(line, noisy), between) - sin(6 * between))), 0.4)
})

test_that("the bandwidth and penalty are chosen by leave-one-out", {
  set.seed(3)
  x <- runif(60)
  y <- sin(20 * x) + rnorm(60, sd = 0.2)
  loss <- function(fit) mean(loo_residuals(fit)^2)
  best <- fit_kernel(x, y, lambda = "loo", bandwidth = "loo")
  others <- outer(
    c(0.03, 0.06, 0.1, 0.2),
    10^(-6:-1),
    Vectorize(function(b, l) loss(fit_kernel(x, y, kernel_gaussian(b), l)))
  )
  expect_lt(loss(best), 1.02 * min(others))
  expect_refusal(fit_kernel(x, y, kernel_linear(), bandwidth = 1), "argument", "no `bandwidth`")
  withr::local_options(interpolearn.max_memory = 1e6)
  expect_refusal(fit_kernel(1:1000, 1:1000), "memory", "fit_features")
})

test_that("the Gaussian process has its posterior and likelihood", {
  set.seed(4)
  x <- gaussian(12, 2)
  z <- gaussian(4, 2)
  y <- rnorm(12)
  prior <- 3 * exp(-distances(rbind(x, z))^2 / 2)
  old <- 1:12
  for (intercept in c(TRUE, FALSE)) {
    for (noise in c(0, 0.3)) {
      fit <- fit_gp(x, y, kernel_gaussian(1), noise, intercept, amplitude = 3)
      weights <- bordered_weights(prior[old, old], prior[-old, old], noise, intercept)
      errors <- cbind(-weights, diag(4))
      covariance <- errors %*% (prior + diag(rep(c(noise, 0), c(12, 4)))) %*% t(errors)
      expect_close(predict(fit, z), weights %*% y)
      expect_close(predict(fit, z, "covariance"), covariance)
      expect_close(predict(fit, z, "sd", observation = TRUE)^2, diag(covariance) + noise)
      expect_close(
        predict(fit, z, "interval", 0.5)$upper,
        weights %*% y + qnorm(0.75) * sqrt(diag(covariance))
      )
      basis <- if (intercept) qr.Q(qr(rep(1, 12)), complete = TRUE)[, -1] else diag(12)
      total <- crossprod(basis, (prior[old, old] + diag(noise, 12)) %*% basis)
      seen <- crossprod(basis, y)
      expect_close(
        logLik(fit),
        -(sum(seen * solve(total, seen)) + determinant(2 * pi * total)$modulus) / 2
      )
    }
  }
  draws <- simulate(fit, 5000, newdata = z)
  expect_lt(max(abs(rowMeans(draws) - predict(fit, z)) / sqrt(diag(covariance) / 5000)), 4)
  expect_lt(max(abs(cov(t(draws)) - covariance)), 4 * max(covariance) * sqrt(2 / 5000))
  expect_equal(which(is.na(diag(predict(fit, rbind(z, NA, z), "covariance")))), 5)
})

test_that("the marginal likelihood is maximised, and flat data stay flat", {
  set.seed(5)
  x <- runif(50)
  y <- 100 * sin(8 * x) + rnorm(50, sd = 10)
  fit <- fit_gp(x, y, noise = "ml")
  found <- c(fit$kernel$bandwidth, fit$noise, fit$amplitude)
  likelihood <- function(v) c(logLik(fit_gp(x, y, kernel_gaussian(v[1]), v[2], amplitude = v[3])))
  expect_lt(-optim(log(found), function(v) -likelihood(exp(v)))$value, logLik(fit) + 1e-2)
  expect_close(fit_gp(x, y, fit$kernel, fit$noise, amplitude = "ml")$amplitude, fit$amplitude, 1e-3)
  expect_close(fit_gp(x, y, fit$kernel, "ml", amplitude = fit$amplitude)$noise, fit$noise, 1e-3)
  expect_draws(autoplot(fit, draws = 2))

  for (noise in list(0, "ml")) {
    expect_equal(predict(fit_gp(x, rep(7, 50), noise = noise), c(-1, 0.5)), c(7, 7))
  }
  spread <- predict(fit_gp(x, y), c(x, 9), "sd")
  expect_true(all(spread[1:50] >= 0 & spread[1:50] < 1e-5) && spread[51] >= 1)
  expect_identical(predict(fit_gp(x, y + 1e3), c(x, 9), "sd"), spread)
})
