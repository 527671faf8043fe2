plain_steps <- function(x, y, slope, start, steps, update) {
  state <- list(theta = start, v = 0, s = 0)
  for (t in seq_len(steps)) {
    state <- update(state, c(crossprod(x, slope(c(x %*% state$theta), y))) / nrow(x), t)
  }
  state$theta
}

test_that("every rule and loss takes the steps of a plain R loop", {
  set.seed(1)
  slopes <- list(
    squared = function(f, y) f - y,
    huber = function(f, y) pmin(1, pmax(-1, f - y)),
    logistic = function(f, y) -y / (1 + exp(y * f)),
    exponential = function(f, y) -y * exp(-y * f)
  )
  rules <- list(
    gd = function(s, g, t) list(theta = s$theta - 0.02 * g),
    momentum = function(s, g, t) list(v = 0.9 * s$v + g, theta = s$theta - 0.02 * (0.9 * s$v + g)),
    nesterov = function(s, g, t) {
      list(v = 0.9 * s$v + g, theta = s$theta - 0.02 * (g + 0.9 * (0.9 * s$v + g)))
    },
    adagrad = function(s, g, t) list(s = s$s + g^2, theta = s$theta - 0.02 * g / sqrt(s$s + g^2)),
    adam = function(s, g, t) {
      v <- 0.9 * s$v + 0.1 * g
      squares <- 0.999 * s$s + 0.001 * g^2
      list(
        v = v,
        s = squares,
        theta = s$theta - 0.02 * v / (1 - 0.9^t) / sqrt(squares / (1 - 0.999^t))
      )
    }
  )
  for (p in c(4, 30)) {
    x <- gaussian(12, p)
    y <- rep(c(-1, 1), 6)
    start <- rnorm(p) / 5
    for (loss in names(slopes)) {
      for (method in names(rules)) {
        fit <- fit_descent(x, y, loss, method, 40, 0.02, start, intercept = FALSE)
        expect_close(
          coef(fit, iteration = 37),
          plain_steps(x, y, slopes[[loss]], start, 37, rules[[method]])
        )
      }
    }
  }
})

test_that("row-space methods reach the least-norm fit, with an intercept, offsets and repeated rows", {
  set.seed(2)
  x <- gaussian(10, 25)[c(1:10, 1), ] + 1e4
  y <- gaussian(10, 2)[c(1:10, 1), ] + 1e6
  for (method in c("gd", "sgd", "momentum", "nesterov", "normalized", "newton", "flow")) {
    fit <- fit_descent(x, y, method = method, iterations = 1e5)
    expect_true(glance(fit)$converged)
    expect_close(coef(fit)[-1, ], coef(fit_linear(x, y))[-1, ], 1e-7)
    expect_true(interpolates(fit))
  }
  fit <- fit_descent(x, y, method = "momentum", batch = 3, iterations = 1e5)
  expect_lt(max(trajectory(fit)$outside), 1e-10)
  expect_lt(tail(trajectory(fit)$distance, 1), 1e-7)
  expect_gt(max(trajectory(fit_descent(x, y, method = "adam", iterations = 500))$outside), 0.01)
})

test_that("the flow is the limit of small steps", {
  set.seed(3)
  x <- gaussian(15, 6)
  y <- rnorm(15)
  expect_close(
    coef(fit_descent(x, y, method = "flow", step = 1, iterations = 2, start = 1)),
    coef(fit_descent(x, y, step = 1e-5, iterations = 2e5, start = 1)),
    1e-4
  )
})

test_that("logistic fits agree with glm, and Huber's is stationary", {
  set.seed(4)
  x <- gaussian(80, 3)
  y <- factor(x[, 1] + rlogis(80) > 0)
  oracle <- glm(y ~ x, family = binomial, control = list(epsilon = 1e-14))
  for (method in c("gd", "newton", "nesterov")) {
    fit <- fit_descent(x, y, method = method)
    expect_close(coef(fit), unname(coef(oracle)), 1e-7)
  }
  expect_close(predict(fit, type = "prob")[, 2], unname(fitted(oracle)), 1e-7)
  expect_true(all(is.na(trajectory(fit)$distance)))
  z <- x[, 1] + rt(80, 1)
  for (method in c("gd", "newton")) {
    clipped <- pmin(1, pmax(-1, residuals(fit_descent(x, z, "huber", method))))
    expect_lt(max(abs(crossprod(cbind(1, x), clipped))), 1e-6)
  }
  flowers <- fit_descent(Species ~ ., iris, iterations = 2000)
  expect_gt(mean(predict(flowers) == iris$Species), 0.9)
  expect_equal(colnames(coef(flowers)), levels(iris$Species))
  expect_close(rowSums(predict(flowers, type = "prob")), rep(1, 150))
})

test_that("huge margins neither overflow nor underflow", {
  x <- rbind(c(1, 2), c(2, -0.5), c(-1, -3), c(-3, 0))
  for (loss in c("logistic", "exponential")) {
    last <- tail(
      trajectory(fit_descent(x, c(1, 1, 0, 0), loss, "normalized", 1e5, intercept = FALSE)),
      1
    )
    expect_lt(last$log_loss, -1e4)
    expect_close(last$margin, 9 / sqrt(29), 1e-3)
  }
  wrong <- fit_descent(
    x,
    c(1, 1, 0, 0),
    "logistic",
    iterations = 1,
    start = -1e4,
    intercept = FALSE
  )
  expect_close(trajectory(wrong)$loss[1], 1e4 * mean(c(3, 1.5, 4, 3)))
})

test_that("the default step converges at any scale, and a large one names the limit", {
  x <- 1000 * (1:5)
  expect_close(coef(fit_descent(x, 2 * x + 1)), c(1, 2), 1e-8)
  expect_refusal(fit_descent(x, x, step = 1), "divergence", "below 1e-06")
  expect_refusal(fit_descent(x, x, method = "sgd", step = 1), "divergence")
  expect_warning(fit <- fit_descent(mpg ~ ., mtcars), class = "interpolearn_warning_convergence")
  expect_output(print(fit), "not converged")
  expect_close(
    coef(fit_descent(mpg ~ ., mtcars, method = "newton")),
    unname(coef(lm(mpg ~ ., mtcars)))
  )
  expect_close(predict(fit_descent(rep(1, 4), 1:4), 7), 2.5)
  expect_refusal(fit_descent(x, x, start = 1:3), "argument", "2 numbers")
  expect_refusal(fit_descent(x, x, "logistic"), "data", "two values")
  expect_refusal(loo_residuals(fit), "unsupported")
})

test_that("an iterate that was not kept is that of a shorter run, on any threads", {
  x <- withr::with_seed(5, gaussian(30, 8))
  run <- function(...) {
    withr::with_seed(1, fit_descent(x, x[, 1:2]^2, method = "sgd", batch = 4, ...))
  }
  expect_identical(
    coef(run(iterations = 1000, threads = 2), iteration = 777),
    coef(run(iterations = 777, threads = 1))
  )
  expect_lt(nrow(trajectory(run(iterations = 1e5))), 200)
})

test_that("a curve over iterations follows the early-stopping theory", {
  set.seed(6)
  for (method in c("gd", "flow")) {
    curve <- risk_curve(
      problem_linear(100, 200, signal = 4),
      fit_descent,
      list(iteration = c(1, 7, 300)),
      step = 0.1,
      method = method
    )
    expect_true(all(abs(curve$risk - curve$theory) < 4 * curve$se + 0.02 * curve$theory))
  }
  expect_draws(autoplot(curve))
})

test_that("descents draw", {
  fit <- fit_descent(cbind(1, 2), 3, start = c(2, -1), step = 0.05, intercept = FALSE)
  for (type in c("convergence", "path", "surface")) {
    expect_draws(autoplot(fit, type))
  }
  expect_draws(autoplot(fit_descent(Species ~ ., iris, iterations = 100)))
})

test_that("the optimal step is 2 / (M + m), and contracts the error by (M - m) / (M + m)", {
  set.seed(11)
  x <- gaussian(30, 2) %*% diag(c(1, 3))
  y <- rnorm(30)
  curvatures <- eigen(crossprod(x) / 30)$values
  fit <- fit_descent(x, y, step = "optimal", iterations = 5, intercept = FALSE)
  best <- qr.solve(x, y)
  expect_close(
    sqrt(sum((coef(fit) - best)^2) / sum(best^2)),
    (-diff(curvatures) / sum(curvatures))^5
  )
})
