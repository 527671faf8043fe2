# Checks each draw of a curve against `oracle` on the same replicate's data.
expect_draws_match <- function(problem, over, oracle, ..., reps = 2, tolerance = 1e-7) {
  set.seed(1)
  draws <- replicates(risk_curve(problem, over = over, ..., reps = reps))
  expected <- t(sapply(seq_len(nrow(draws)), function(i) {
    row <- as.list(draws[i, ])
    changes <- row[intersect(names(over), names(problem$arguments))]
    samples <- do.call(simulate, c(list(problem, reps, seed = 1), changes))
    oracle(samples[[row$replicate]], row$lambda %||% 0)
  }))
  gaps <- abs(as.matrix(draws[colnames(expected)]) - expected) / pmax(abs(expected), 1e-2)
  expect_lt(max(gaps), tolerance)
}

test_that("a simulated curve has the exact bias and variance of each design", {
  oracle <- function(data, lambda) exact_measures(data$x, data$theta, 0.5, lambda)
  problem <- function(...) problem_linear(..., signal = 3, noise = 0.5)
  expect_draws_match(problem(30), list(p = c(1:130, 200, 205), lambda = c(0, 0.1)), oracle)
  expect_draws_match(problem(p = 25), list(n = c(1:110, 300)), oracle)
  expect_draws_match(problem(), list(n = c(10, 20), p = c(5, 20), lambda = c(0, 1e-3, 5)), oracle)
  expect_draws_match(problem(p = 12), list(n = c(5, 12, 30), lambda = 0.3), oracle)
})

test_that("singular Rademacher designs get their pseudo-inverse", {
  oracle <- function(data, lambda) exact_measures(data$x, data$theta, 1, lambda)
  expect_draws_match(problem_linear(4, design = "rademacher"), list(p = 1:12), oracle, reps = 12)
  expect_draws_match(
    problem_linear(p = 4, design = "rademacher"),
    list(n = 1:12),
    oracle,
    reps = 12
  )
})

data_oracle <- function(intercept = TRUE) {
  function(data, lambda) {
    encode <- function(y) if (is.factor(y)) diag(nlevels(y))[y, , drop = FALSE] else as.matrix(y)
    b <- matrix(svd_ridge(data$x, encode(data$y), lambda, intercept), ncol = ncol(encode(data$y)))
    scores <- function(x) cbind(if (intercept) 1, x) %*% b
    loss <- function(x, y) sum((scores(x) - encode(y))^2) / nrow(x)
    c(
      risk = loss(data$x_test, data$y_test),
      train = loss(data$x, data$y),
      norm = sqrt(sum(tail(b, ncol(data$x))^2)),
      error = if (is.factor(data$y)) mean(max.col(scores(data$x_test)) != as.integer(data$y_test))
    )
  }
}

test_that("a curve on data equals separate fits, tested on the rows not drawn", {
  set.seed(2)
  x <- gaussian(90, 80) + 50
  y <- cbind(x[, 1] + rnorm(90), rnorm(90))
  expect_draws_match(problem_data(x, y, 15), list(p = 1:80, lambda = c(0, 0.2)), data_oracle())
  expect_draws_match(problem_data(x[, 1:12], y), list(n = 1:80), data_oracle())
  expect_draws_match(
    problem_data(x, y[, 1], 20),
    list(p = 1:40),
    data_oracle(FALSE),
    intercept = FALSE
  )
  expect_draws_match(problem_data(x, y, 20), list(lambda = c(0, 0.1, 1)), data_oracle())
  expect_draws_match(problem_data(Species ~ ., iris), list(n = c(10, 20, 100)), data_oracle())
})

test_that("constant columns, duplicated rows and ill conditioning do not derail a pass", {
  set.seed(3)
  x <- cbind(1, matrix(rbinom(40 * 30, 1, 0.1), 40))[c(1:40, 1:20), ]
  y <- rnorm(60)
  expect_draws_match(problem_data(x, y, 12), list(p = 1:31), data_oracle(), reps = 4)
  expect_draws_match(problem_data(x, y), list(n = 2:55), data_oracle(), reps = 4)
  skip_if_not_installed("modeldata")
  meats <- modeldata::meats
  problem <- problem_data(meats[1:100], meats$fat, 60)
  expect_draws_match(problem, list(n = seq(10, 200, 10)), data_oracle(), tolerance = 1e-6)
  problem <- problem_data(unique(meats[c(1:100, 102)])[1:100], unique(meats[c(1:100, 102)])$fat, 60)
  expect_draws_match(problem, list(p = seq(5, 100, 5)), data_oracle(), tolerance = 1e-6)
})

test_that("any covariance and coefficients get their exact bias and variance", {
  set.seed(4)
  factors <- gaussian(12, 4)
  theta <- rnorm(12)
  for (covariance in list(12:1 / 3, covariance_ar1(0.7)(12), tcrossprod(factors))) {
    whole <- if (is.matrix(covariance)) covariance else diag(covariance)
    oracle <- function(data, lambda) {
      seen <- seq_along(data$theta)
      part <- whole[seen, seen, drop = FALSE]
      expect_close(part %*% data$theta, (whole %*% theta)[seen])
      hidden <- sum(theta * whole %*% theta) - sum(data$theta * part %*% data$theta)
      map <- matrix(svd_ridge(data$x, diag(nrow(data$x)), lambda, FALSE), length(seen))
      error <- map %*% data$mean - data$theta
      c(
        bias = hidden + sum(error * part %*% error),
        variance = (1 + hidden) * sum(map * part %*% map)
      )
    }
    problem <- problem_linear(covariance = covariance, theta = theta, design = "t")
    expect_draws_match(problem, list(n = c(6, 20), p = c(3, 12), lambda = c(0, 0.1)), oracle)
  }
})

test_that("simulations agree with the theory that is filled in", {
  set.seed(5)
  exact <- list(
    problem_linear(20, theta = 1 / (1:60), noise = 0.04),
    problem_linear(20, signal = 3, explained = 0.6),
    problem_linear(60, covariance = covariance_ar1(0.9))
  )
  for (problem in exact) {
    curve <- risk_curve(problem, over = list(p = c(5, 10, 30, 45)), reps = 300)
    expect_lt(max(abs(curve$risk - curve$theory) / curve$se), 4)
    expect_equal(unique(layer_table(autoplot(curve), "GeomLine")$kind), "Exact theory")
  }
  limits <- list(
    problem_linear(100, covariance = covariance_ar1(0.5), explained = 0.8),
    problem_linear(100, design = "t", df = 12)
  )
  for (problem in limits) {
    curve <- risk_curve(problem, over = list(p = c(150, 300), lambda = list(0, 0.1, "optimal")))
    expect_true(all(abs(curve$risk - curve$theory) < 4 * curve$se + 3 * curve$theory / 100))
    expect_equal(unique(layer_table(autoplot(curve), "GeomLine")$kind), "Asymptotic theory")
  }
  no_theory <- function(problem, ...) {
    is.na(risk_curve(problem, over = list(p = 5), ..., reps = 2)$theory)
  }
  expect_true(no_theory(problem_linear(20, design = "t", df = 3)))
  expect_true(no_theory(problem_linear(20), intercept = TRUE))
  expect_true(no_theory(problem_linear(20), standardize = TRUE))
  expect_true(no_theory(problem_linear(20), lambda = "loo"))
})

test_that("the bidiagonal sampler has the law of explicit designs", {
  set.seed(6)
  draw <- function(sampler) {
    over <- list(p = c(1, 5, 12, 13, 30), lambda = c(0, 0.1))
    replicates(risk_curve(
      problem_linear(12, signal = 2),
      over = over,
      reps = 2000,
      sampler = sampler
    ))
  }
  fast <- draw("bidiagonal")
  slow <- draw("design")
  for (rows in split(seq_len(nrow(fast)), fast[c("p", "lambda")])) {
    for (measure in c("risk", "bias", "variance", "train", "norm")) {
      a <- fast[rows, measure]
      b <- slow[rows, measure]
      if (sd(b) < 1e-12) expect_close(a, b) else expect_gt(ks.test(a, b)$p.value, 1e-5)
    }
  }
  large <- risk_curve(
    problem_linear(1e5),
    over = list(p = c(5e4, 2e5), lambda = 0:1),
    sampler = "bidiagonal"
  )
  expect_lt(max(abs(large$risk - large$theory) / large$se), 5)
  for (problem in list(problem_linear(9, design = "t"), problem_linear(9, covariance = 1:5))) {
    expect_refusal(risk_curve(problem, over = list(p = 3), sampler = "bidiagonal"), "unsupported")
  }
})
