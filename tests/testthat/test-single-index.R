test_that("with p > n the fit is the interpolator nearest the start", {
  set.seed(1)
  x <- gaussian(15, 40)
  index <- rnorm(15, sd = 1.5)
  start <- rnorm(40) / 20
  oracles <- list(
    identity = identity,
    tanh = tanh,
    logistic = plogis,
    exp = exp,
    softplus = function(t) log1p(exp(t)),
    leaky_relu = function(t) ifelse(t > 0, t, t / 10)
  )
  nearest <- start + c(crossprod(x, solve(tcrossprod(x), index - x %*% start)))
  for (name in names(oracles)) {
    for (link in list(name, oracles[[name]])) {
      fit <- fit_single_index(x, oracles[[name]](index), link, start = start)
      expect_close(coef(fit), nearest, 1e-8)
    }
  }
  expect_close(
    coef(fit_single_index(x, exp(index), "exp", intercept = TRUE)),
    unname(coef(fit_linear(x, index))),
    1e-8
  )
  expect_draws(autoplot(fit))
})

test_that("a start on a flat stretch of the link still leads to the nearest interpolator", {
  set.seed(4)
  x <- gaussian(20, 50)
  index <- rnorm(20)
  for (spread in c(0.1, 1, 3)) {
    start <- rnorm(50, sd = spread)
    nearest <- start + c(crossprod(x, solve(tcrossprod(x), index - x %*% start)))
    for (rows in list(1:20, c(1:20, 1:5))) {
      for (link in list("tanh", tanh)) {
        fit <- fit_single_index(x[rows, ], tanh(index[rows]), link, start = start)
        expect_close(coef(fit), nearest, 1e-8)
      }
    }
  }
})

test_that("a link that is not monotone stays on the branch of the start", {
  set.seed(6)
  x <- gaussian(20, 50)
  index <- runif(20, -1.5, 1.5)
  expect_close(coef(fit_single_index(x, sin(index), sin)), c(crossprod(x, solve(tcrossprod(x), index))), 1e-7)
})

test_that("neither the outcome's scale nor an outlier's size ends the fit early", {
  set.seed(5)
  x <- gaussian(100, 3)
  y <- exp(x[, 1]) + runif(100)
  plain <- coef(fit_single_index(x, y, "exp", intercept = TRUE))
  for (scale in c(1e-20, 1e16, 1e40)) {
    fit <- fit_single_index(x, scale * y, "exp", intercept = TRUE)
    expect_close(coef(fit) - c(log(scale), 0, 0, 0), plain, 1e-5)
  }
  robust <- function(outlier) coef(fit_single_index(x, replace(y, 1, outlier), loss = "huber"))
  expect_close(robust(1e12), robust(100), 1e-5)
})

test_that("with n > p it agrees with glm and with descent", {
  set.seed(2)
  x <- gaussian(100, 3)
  y <- exp(1 + x[, 1] / 3) + runif(100, -0.5, 0.5)
  oracle <- glm(y ~ x, family = stats::gaussian("log"), control = list(epsilon = 1e-14))
  expect_close(coef(fit_single_index(x, y, "exp", intercept = TRUE)), unname(coef(oracle)), 1e-6)
  expect_close(
    coef(fit_single_index(x, y, loss = "huber", intercept = TRUE, delta = 0.3)),
    unname(coef(fit_descent(x, y, "huber", delta = 0.3))),
    1e-6
  )
})

test_that("a response outside the link's range is named", {
  set.seed(3)
  y <- c(0.5, 1.5, 0.1, 0.2)
  expect_refusal(fit_single_index(gaussian(4, 9), y, "tanh"), "data", "row 2")
  expect_refusal(
    fit_single_index(gaussian(4, 9), y, function(t) t / sqrt(1 + t^2)),
    "data",
    "row 2"
  )
  expect_message(fit_single_index(rep(1, 4), y, "tanh"), class = "interpolearn_message_range")
  expect_refusal(fit_single_index(gaussian(4, 9), y, function(t) t^2), "argument", "flat")
  expect_refusal(fit_single_index(1:4, y, function(t) 1), "argument", "link")
})
