# The conditions of Karush, Kuhn and Tucker, which prove a solution optimal.
expect_optimal <- function(fit, gram, y, cost = Inf, intercept = TRUE) {
  dual <- coef(fit, "dual")
  level <- if (intercept) dual[[1]] else 0
  dual <- unname(tail(dual, length(y)))
  margins <- y * (c(gram %*% dual) + level)
  alpha <- y * dual
  expect_true(all(alpha >= 0 & alpha <= cost))
  expect_lt(
    max(
      0,
      1 - margins[alpha < cost],
      margins[alpha > 0] - 1,
      intercept * abs(sum(dual)) / sum(alpha)
    ),
    1e-6
  )
  expect_close(predict(fit, type = "score")[, 2], y * margins, 1e-6)
  expect_lt(glance(fit)$duality_gap, 1e-6)
}

test_that("hard margins equal quadprog's", {
  skip_if_not_installed("quadprog")
  set.seed(1)
  for (shape in list(c(200, 3), c(40, 25), c(30, 45), c(20, 300))) {
    x <- gaussian(shape[1], shape[2])
    y <- sign(x[, 1] + x[, 2])
    oracle <- quadprog::solve.QP(diag(shape[2]), numeric(shape[2]), t(y * x), rep(1, shape[1]))
    fit <- fit_max_margin(x, y, intercept = FALSE)
    expect_close(coef(fit), oracle$solution, 1e-7)
    expect_setequal(fit$support, oracle$iact)
    expect_close(glance(fit)$margin, 1 / sqrt(2 * oracle$value), 1e-7)
  }
})

test_that("solutions are optimal for any kernel, cost and intercept, with ties and repeated rows", {
  set.seed(2)
  for (trial in 1:40) {
    n <- sample(10:70, 1)
    x <- round(gaussian(n, sample(c(2, 5, 80), 1)), sample(c(0, 6), 1))[c(1:n, 1:3), ]
    x[, 1] <- x[, 1] + 0.3 * sign(x[, 1] + 1e-9)
    cost <- sample(c(Inf, 0.01, 1, 100), 1)
    y <- sign(x[, 1] + if (is.finite(cost)) rnorm(n + 3) else 0)
    kernel <- list(kernel_linear(), kernel_gaussian(2), kernel_polynomial())[[trial %% 3 + 1]]
    intercept <- trial %% 4 > 0
    fit <- fit_max_margin(x, y, kernel, intercept, cost)
    expect_optimal(fit, kernel_matrix(kernel, x), y, cost, intercept)
    rows <- sample(n + 3)
    expect_close(
      predict(fit_max_margin(x[rows, ], y[rows], kernel, intercept, cost), x, "score"),
      predict(fit, x, "score"),
      1e-6
    )
  }
})

test_that("scale, offset and the order of the levels are respected", {
  x <- c(-2, -1, 1, 2)
  y <- factor(c("a", "a", "b", "b"))
  expect_close(coef(fit_max_margin(x * 1e-5, y))[[2]], 1e5)
  expect_close(coef(fit_max_margin(rev(x), rev(y)))[[2]], 1)
  expect_close(coef(fit_max_margin(x, factor(y, c("b", "unseen", "a"))))[[2]], -1)
  fit <- fit_max_margin(x + 1.7e9, y)
  expect_close(predict(fit, type = "score")[, 2], x)
  expect_true(interpolates(fit))
})

test_that("inseparable classes are an error that points to a cost", {
  set.seed(3)
  for (trial in 1:10) {
    x <- gaussian(300, 2 * trial)
    expect_refusal(
      fit_max_margin(x, rnorm(300) > 0, intercept = trial %% 2 == 0),
      "inseparable",
      "cost"
    )
  }
  expect_refusal(fit_max_margin(c(1, 1, 2), c("a", "b", "a"), kernel_gaussian()), "inseparable")
  expect_refusal(fit_max_margin(Species ~ ., iris), "inseparable", "versicolor")
  expect_refusal(fit_max_margin(cbind(x[, 1] * 1e8, x[, 2]), x[, 2] > 0), "data", "common scale")
  expect_refusal(fit_max_margin(1:3, rep("a", 3)), "data", "one class")
})

test_that("several classes go one against the rest, and draw", {
  fit <- fit_max_margin(Species ~ Petal.Length + Petal.Width, iris, cost = 10)
  alone <- fit_max_margin(iris[3:4], iris$Species == "virginica", cost = 10)
  expect_close(coef(fit)[, "virginica"], unname(coef(alone)))
  expect_draws(autoplot(fit))
})

test_that("a curve measures the predicted classes, not the margins", {
  set.seed(4)
  curve <- risk_curve(
    problem_data(am ~ mpg + wt, transform(mtcars, am = factor(am)), n = 20),
    fit_max_margin,
    list(cost = c(0.1, 1)),
    reps = 3
  )
  expect_close(curve$risk, 2 * curve$error)
})

test_that("a large soft margin, which starts from a block of rows and shrinks, is optimal", {
  set.seed(5)
  x <- gaussian(3000, 4)
  y <- sign(x[, 1] + x[, 2]^2 - 1 + rnorm(3000))
  for (kernel in list(kernel_linear(), kernel_gaussian(2))) {
    expect_optimal(fit_max_margin(x, y, kernel, cost = 0.5), kernel_matrix(kernel, x), y, 0.5)
  }
})
