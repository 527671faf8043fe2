seeded_curve <- function(...) {
  set.seed(1)
  risk_curve(...)
}

test_that("bias and variance come from the replicates", {
  # A shrunken mean, on a constant: the bias is (1 - a)^2 9 and the variance a^2 / n.
  shrunk <- function(x, y, a) function(x) rep(a * mean(y), nrow(x))
  curve <- seeded_curve(
    problem_regression(4, f = 3),
    shrunk,
    list(a = c(0, 0.8, 1)),
    reps = 1000,
    test_size = 2
  )
  expect_equal(curve$bias + curve$variance, curve$risk)
  expect_lte(max(abs(curve$risk - c(9, 0.52, 0.25)) - 4 * curve$se), 0)
  expect_lte(
    max(abs(curve$variance - c(0, 0.16, 0.25)) - 4 * sqrt(2 / 1000) * c(1e-9, 0.16, 0.25)),
    0
  )
})

test_that("the standard error covers the test rows", {
  curve <- seeded_curve(
    problem_linear(5, 3, 2),
    function(x, y) function(x) 0 * x[, 1],
    list(n = 5),
    test_size = 50
  )
  expect_lt(abs(curve$risk - 2), 4 * curve$se)
  expect_gt(curve$se, 0.5 * 2 * sqrt(2 / 50 / 20))
})

test_that("lm, glmnet and ranger work through short wrappers", {
  problem <- problem_linear(30, explained = 0.8)
  over <- list(p = c(2, 10))
  by_dot <- seeded_curve(problem, function(x, y) lm(y ~ . - 1, data.frame(x, y)), over, reps = 100)
  by_matrix <- seeded_curve(problem, function(x, y) lm(y ~ x - 1), over, reps = 100)
  ours <- seeded_curve(
    problem,
    function(x, y, intercept) fit_linear(x, y, 0, intercept),
    over,
    reps = 100
  )
  expect_close(by_dot$risk, ours$risk)
  expect_close(by_matrix$bias, ours$bias)
  expect_lt(max(abs(ours$risk - risk_curve(problem, over = over)$theory) / ours$se), 4)

  skip_if_not_installed("glmnet")
  skip_if_not_installed("ranger")
  lasso <- seeded_curve(
    problem,
    function(x, y) glmnet::glmnet(x, y, lambda = 1e-6, intercept = FALSE),
    over,
    reps = 100
  )
  expect_close(lasso$risk, ours$risk, 1e-3)
  for (probability in c(TRUE, FALSE)) {
    forest <- function(x, y) {
      ranger::ranger(x = x, y = y, num.trees = 20, num.threads = 1, probability = probability)
    }
    curve <- seeded_curve(problem_data(Species ~ ., iris), forest, list(n = 100), reps = 5)
    expect_lt(curve$error, 0.15)
    if (!probability) expect_close(curve$risk, 2 * curve$error)
  }
})

test_that("a declared path, and the core's own pass, equal separate fits", {
  separately <- function(x, y, lambda, intercept = TRUE) fit_linear(x, y, lambda, intercept)
  over <- list(lambda = c(1, 0, 0.1), n = c(10, 40))
  for (problem in list(
    problem_regression(d = 12),
    problem_classification(d = 3),
    problem_data(Species ~ ., iris)
  )) {
    expect_equal(
      replicates(seeded_curve(problem, fit_linear, over, reps = 3)),
      replicates(seeded_curve(problem, separately, over, reps = 3))
    )
  }
})

test_that("classes report the error rate beside the squared loss", {
  problem <- problem_classification(10, prob = 0.7)
  guess <- function(x, y, value) function(x) rep(value, nrow(x))
  curve <- seeded_curve(problem, guess, list(value = c(0.2, 0.7)), reps = 2)
  expect_close(curve$error, c(0.7, 0.3))
  expect_close(curve$risk, c(2 * 0.5^2, 0))
  expect_draws(autoplot(curve, measure = c("risk", "error")))
  expect_refusal(risk_curve(problem, guess, list(value = 3)), "learner", "probability")
})

test_that("a failed fit is counted, shown and left out", {
  fragile <- function(x, y, limit) {
    if (y[1] > limit) stop("too {large}") else function(x) rep(y[1], nrow(x))
  }
  problem <- problem_regression(3, f = 0)
  expect_warning(
    curve <- seeded_curve(problem, fragile, list(limit = c(-99, 0, 99))),
    "too {large}",
    fixed = TRUE
  )
  first <- vapply(simulate(problem, 20, seed = 1), function(data) data$y[1], 1)
  expect_equal(curve$failed, c(20, sum(first > 0), 0))
  expect_equal(curve$risk, c(NA, mean(first[first <= 0]^2), mean(first^2)))
  expect_equal(sum(replicates(curve)$failure == "too {large}", na.rm = TRUE), sum(curve$failed))
  expect_draws(autoplot(curve))
  expect_refusal(risk_curve(problem, fragile, list(limit = -99)), "learner", "too \\{large\\}")
  expect_refusal(
    risk_curve(problem, function(x, y) function(x) x[, 1] * NA, list(n = 3)),
    "learner",
    "missing"
  )
  expect_refusal(risk_curve(problem, function(x, y) function(x) 1, list(n = 3)), "learner", "1 x 1")
  expect_refusal(risk_curve(problem, fragile, list(limt = 1)), "argument", "limt")
  expect_refusal(risk_curve(problem, fit_linear, list(lambda = c(1, -1))), "argument", "lambda")
})

test_that("a time limit is not taken for a failure, and the generator moves by one key", {
  withr::defer(setTimeLimit())
  endless <- function(x, y) {
    setTimeLimit(elapsed = 0.1)
    repeat {
      sqrt(2)
    }
  }
  expect_error(
    risk_curve(problem_regression(3), endless, list(d = 1)),
    "^reached elapsed time limit$"
  )
  seeded_curve(problem_regression(3), function(x, y) function(x) runif(nrow(x)), list(d = 1))
  after <- .Random.seed
  set.seed(1)
  runif(2)
  expect_identical(after, .Random.seed)
})

test_that("curves of different learners combine", {
  problem <- problem_linear(10)
  plain <- seeded_curve(problem, over = list(p = c(2, 5, 20)), reps = 3)
  zero <- function(x, y, k) function(x) rep(k, nrow(x))
  other <- seeded_curve(problem, zero, list(p = c(2, 20), k = 0:1), reps = 2)
  both <- rbind(plain[-1, ], other)
  expect_equal(both$learner, rep(c("fit_linear", "zero"), c(2, 4)))
  expect_equal(both$risk, c(plain$risk[-1], other$risk))
  expect_equal(replicates(both)$risk, c(replicates(plain[-1, ])$risk, replicates(other)$risk))
  expect_equal(levels(autoplot(both)$data$colour), c("fit_linear", "zero, k = 0", "zero, k = 1"))
  expect_draws(autoplot(both))
  expect_equal(
    unique(rbind(plain, plain, mine = plain)$learner),
    c("fit_linear", "fit_linear #2", "mine")
  )
  expect_draws(autoplot(rbind(both, plain), split = TRUE))
})

test_that("a data frame of settings is taken in order, along one axis", {
  over <- data.frame(p = c(9, 3, 3), lambda = c(0, 0, 1))
  curve <- seeded_curve(problem_linear(20), over = over, reps = 2)
  expect_equal(as.list(curve[1:2]), as.list(over), ignore_attr = TRUE)
  expect_equal(levels(autoplot(curve)$data$x), c("9 / 0", "3 / 0", "3 / 1"))
  expect_draws(autoplot(curve))
})
