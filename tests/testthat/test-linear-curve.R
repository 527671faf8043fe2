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
  expect_draws_match(problem_linear(p = 4, design = "rademacher"), list(n = 1:12), oracle, reps = 12)
})

data_oracle <- function(intercept = TRUE) {
  function(data, lambda) {
    encode <- function(y) if (is.factor(y)) diag(nlevels(y))[y, , drop = FALSE] else as.matrix(y)
    b <- matrix(svd_ridge(data$x, encode(data$y), lambda, intercept), ncol = ncol(encode(data$y)))
    scores <- function(x) cbind(if (intercept) 1, x) %*% b
    loss <- function(x, y) sum((scores(x) - encode(y))^2) / nrow(x)
    c(
      risk = loss(data$x_test, data$y_test), train = loss(data$x, data$y),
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
  expect_draws_match(problem_data(x, y[, 1], 20), list(p = 1:40), data_oracle(FALSE), intercept = FALSE)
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
