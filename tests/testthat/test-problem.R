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
