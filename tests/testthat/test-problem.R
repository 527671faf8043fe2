test_that("Gaussian entries follow the normal law, into the tails", {
  set.seed(1)
  x <- simulate(problem_linear(2000, 1000))$x
  cuts <- c(-Inf, -4, -3.654, -3, qnorm(1:99 / 100), 3, 3.654, 4, Inf)
  expect_gt(chisq.test(tabulate(findInterval(x, cuts)), p = diff(pnorm(cuts)))$p.value, 1e-4)
  expect_lt(abs(mean(x[, -1] * x[, -1000])), 4 / sqrt(length(x)))
  expect_lt(abs(mean(x[-1, ] * x[-2000, ])), 4 / sqrt(length(x)))
})

test_that("a linear problem has the signal, noise and design it was given", {
  set.seed(2)
  data <- simulate(problem_linear(20000, signal = 3, noise = 4, design = "rademacher"), p = 5)
  expect_setequal(data$x, c(-1, 1))
  expect_lt(abs(mean(data$x)), 4 / sqrt(1e5))
  expect_close(sum(data$theta^2), 3)
  expect_lt(abs(var(data$y - drop(data$x %*% data$theta)) - 4), 4 * 4 * sqrt(2 / 20000))
})

test_that("draws are nested, and differ between replicates and seeds", {
  small <- simulate(problem_linear(5, 3), 2, seed = 1)
  expect_identical(simulate(problem_linear(90, 7), seed = 1)$x[1:5, 1:3], small[[1]]$x)
  values <- c(small[[1]]$x, small[[2]]$x, simulate(problem_linear(5, 3), seed = 2)$x)
  expect_equal(anyDuplicated(values), 0)
})

test_that("a problem on data splits its rows uniformly", {
  set.seed(3)
  draws <- simulate(problem_data(1:4, 1:4, n = 3), 1200)
  expect_setequal(c(draws[[1]]$y, draws[[1]]$y_test), 1:4)
  orders <- table(vapply(draws, function(draw) toString(draw$y), ""))
  expect_length(orders, 24)
  expect_gt(chisq.test(orders)$p.value, 1e-4)
})

test_that("impossible problems are refused", {
  expect_refusal(problem_linear(0), "argument", "`n`")
  expect_refusal(problem_linear(5, noise = -1), "argument", "noise")
  expect_refusal(problem_linear(5, design = "normal"), "argument", "design")
  expect_refusal(simulate(problem_linear(5)), "argument", "`p`")
  expect_refusal(simulate(problem_linear(5, 5), q = 2), "argument", "`q`")
  expect_refusal(problem_data(mpg ~ ., mtcars, n = 32), "argument", "test")
  expect_refusal(problem_data(mpg ~ ., mtcars, p = 11), "argument", "`p`")
  expect_output(print(problem_linear(5)), "p +\\(not set\\)")
})

test_that("designs have their covariance and their tails", {
  set.seed(4)
  x <- simulate(problem_linear(20000, 3, covariance = covariance_ar1(0.6)))$x
  expect_lt(max(abs(crossprod(x) / 20000 - toeplitz(0.6^(0:2)))), 4 * sqrt(2 / 20000))
  for (df in c(2.5, 5, 300)) {
    x <- simulate(problem_linear(50000, 1, design = "t", df = df))$x
    expect_gt(ks.test(x * sqrt(df / (df - 2)), "pt", df)$p.value, 1e-4)
  }
  expect_gt(ks.test(simulate(problem_regression(5000, 2))$x, "punif")$p.value, 1e-4)
  expect_close(rowSums(simulate(problem_regression(4, 3, design = "sphere"))$x^2), rep(3, 4))
  expect_equal(simulate(problem_linear(5, theta = c(3, 4)))$theta, c(3, 4))
  expect_equal(simulate(problem_linear(5, theta = c(3, 4), signal = 1))$theta, c(0.6, 0.8))
})

test_that("classes are drawn with their probabilities", {
  set.seed(5)
  prob <- function(x) cbind(a = 0.2, b = 0.8 * x[, 1], c = 0.8 * (1 - x[, 1]))
  data <- simulate(problem_classification(20000, prob = prob))
  expect_lt(
    max(abs(colMeans((diag(3)[data$y, ] - data$mean) * data$x[, 1]))),
    4 * 0.5 / sqrt(20000)
  )
  expect_equal(levels(data$y), c("a", "b", "c"))
  expect_equal(simulate(problem_classification(2, prob = 1))$y, factor(c(1, 1), 0:1))
  expect_refusal(simulate(problem_classification(5, prob = function(x) x + 1)), "argument", "prob")
  expect_refusal(simulate(problem_regression(5, 2, f = sum)), "argument", "each row")
})

test_that("a generator's rows are shared by every n", {
  seen <- list()
  spy <- function(x, y) {
    seen[[length(seen) + 1]] <<- y
    function(x) x[, 1]
  }
  generate <- function(n, spread = 1) list(x = rnorm(n), y = rnorm(n, sd = spread))
  curve <- risk_curve(problem_generator(generate), spy, list(n = c(3, 5), spread = 2), reps = 1)
  expect_identical(seen[[1]], seen[[2]][1:3])
  expect_true(all(is.na(curve$bias)))
  expect_refusal(problem_generator(generate, sprad = 2), "argument", "sprad")
  expect_refusal(
    simulate(problem_generator(function(n) list(x = 1:2, y = 1:2), 5)),
    "argument",
    "5 rows"
  )
})
