test_that("fits equal the SVD solution at any shape, rank and penalty", {
  set.seed(1)
  for (trial in 1:60) {
    n <- sample(c(2:12, 40, 90), 1)
    p <- sample(c(1:12, 40, 90), 1)
    rank <- sample(min(n, p), 1)
    x <- if (trial %% 2 == 0) gaussian(n, p) else gaussian(n, rank) %*% gaussian(rank, p)
    y <- gaussian(n, sample(3, 1))
    intercept <- trial %% 3 > 0
    lambdas <- c(0, 1e-13, 0.01, 10)
    path <- fit_linear(x, y, lambdas, intercept)
    for (lambda in lambdas) {
      expected <- svd_ridge(x, y, lambda, intercept)
      expect_close(coef(fit_linear(x, y, lambda, intercept)), expected, 1e-8)
      expect_close(coef(path, lambda = lambda), expected, 1e-8)
    }
  }
})

test_that("sizes that span several tiles and panels give the SVD solution", {
  set.seed(2)
  for (shape in list(c(301, 530), c(530, 301), c(20000, 7), c(7, 20000))) {
    x <- gaussian(shape[1], shape[2])
    y <- rnorm(shape[1])
    expect_close(coef(fit_linear(x, y)), svd_ridge(x, y))
    x[2, ] <- x[1, ]
    x[, 2] <- x[, 1]
    fit <- fit_linear(x, y, c(0, 1e-10, 0.1))
    for (lambda in fit$path$lambda) {
      expect_close(coef(fit, lambda), svd_ridge(x, y, lambda))
    }
  }
})

test_that("published values are reproduced", {
  # The Ridge example of scikit-learn's user guide, and MATLAB's example for pinv.
  fit <- fit_linear(rbind(c(0, 0), c(0, 0), c(1, 1)), c(0, 0.1, 1), lambda = 0.5 / 3)
  expect_close(coef(fit), c(0.13636364, 0.34545455, 0.34545455), 1e-7)
  square <- matrix(1:64, 8, byrow = TRUE)
  on_diagonals <- (row(square) %% 4 < 2) == (col(square) %% 4 < 2)
  square[on_diagonals] <- 65 - square[on_diagonals]
  fit <- fit_linear(square[, 1:6], rep(260, 8), intercept = FALSE)
  expect_close(round(coef(fit), 4), c(1.1538, 1.4615, 1.3846, 1.3846, 1.4615, 1.1538))
  expect_equal(summary(fit)$rank, 3)
})

test_that("offsets change nothing", {
  fit <- fit_linear(1.7e9 + 0:9, 2 * (0:9))
  expect_close(coef(fit)[2], 2, 1e-14)
  expect_close(predict(fit, 1.7e9 + 10), 20, 1e-14)

  set.seed(3)
  x <- gaussian(5, 12)
  y <- rnorm(5)
  new <- gaussian(4, 12)
  shifted <- fit_linear(x + 1e6, y)
  expect_close(predict(shifted, new + 1e6), predict(fit_linear(x, y), new), 1e-8)
  expect_equal(summary(shifted)$rank, 4)
  expect_close(predict(fit_linear(x, y + 100), new), predict(fit_linear(x, y), new) + 100)

  tall <- gaussian(30, 2)
  tall <- cbind(tall, tall[, 1] - tall[, 2], c(0.3, 0.1 + 0.2))
  y <- rnorm(30)
  expect_close(coef(fit_linear(tall + 1e6, y))[-1], svd_ridge(tall, y)[-1], 1e-8)
  expect_close(coef(fit_linear(tall, y)), svd_ridge(tall, y))
})

test_that("units decide neither the rank nor whether a fit interpolates", {
  expect_close(fitted(fit_linear(diag(c(1e9, 1)), c(1, 1), intercept = FALSE)), c(1, 1))
  expect_close(fitted(fit_linear(diag(c(1, 1e20)), c(1, 1), intercept = FALSE)), c(1, 1))
  set.seed(4)
  x <- gaussian(10, 25)
  y <- rnorm(10)
  for (unit in c(1e-200, 1e200)) {
    expect_close(coef(fit_linear(x * unit, y))[-1] * unit, svd_ridge(x, y)[-1])
    expect_close(loo_residuals(fit_linear(x * unit, y)), refit_residuals(x, y, 0))
  }

  # A column this large is as good as unpenalised, which gives an oracle with no large numbers.
  x[10, ] <- x[9, ]
  outside <- diag(10) - tcrossprod(qr.Q(qr(cbind(1, x[, 7]))))
  huge <- x
  huge[, 7] <- 1e14 * x[, 7]
  for (lambda in c(0, 0.1)) {
    expected <- svd_ridge(outside %*% x[, -7], outside %*% y, lambda, intercept = FALSE)
    expect_close(coef(fit_linear(huge, y, lambda))[-c(1, 8)], expected, 1e-7)
  }
  expect_close(fitted(fit_linear(huge, y)), c(y[1:8], rep(mean(y[9:10]), 2)), 1e-8)
  tall <- fit_linear(huge[, 4:9], y, c(0.1, 1))
  expected <- svd_ridge(outside %*% x[, c(4:6, 8:9)], outside %*% y, 0.1, intercept = FALSE)
  expect_close(coef(tall, 0.1)[-c(1, 5)], expected, 1e-7)
})

test_that("standardize fits on scaled columns and reports on the original ones", {
  x <- as.matrix(mtcars[-1])
  scales <- apply(x, 2, function(v) sqrt(mean((v - mean(v))^2)))
  fit <- fit_linear(x, mtcars$mpg, 0.3, standardize = TRUE)
  expect_close(coef(fit), svd_ridge(sweep(x, 2, scales, "/"), mtcars$mpg, 0.3) / c(1, scales))
  expect_close(smoother_weights(fit, x[1:3, ]) %*% mtcars$mpg, predict(fit, x[1:3, ]))
})

test_that("classes are one-hot least squares, and an unused level is never predicted", {
  x <- as.matrix(iris[1:4])
  fit <- fit_linear(x, iris$Species)
  scores <- cbind(1, x) %*% svd_ridge(x, diag(3)[iris$Species, ])
  expect_close(predict(fit, x, type = "score"), scores)
  expect_equal(predict(fit, x), factor(levels(iris$Species)[max.col(scores)]))
  expect_refusal(predict(fit, x, type = "prob"), "unsupported", "score")

  y <- factor(c("b", "c"), c("a", "b", "c"))
  expect_equal(predict(fit_linear(diag(2), y, intercept = FALSE), c(-1, -2)), y[1])
})

test_that("a path answers at any lambda, in the order asked", {
  x <- as.matrix(mtcars[-1])
  fit <- fit_linear(x, mtcars$mpg, c(10, 0.1, 1))
  asked <- c(10, 0.5, 0.1)
  expected <- cbind(1, x) %*% sapply(asked, svd_ridge, x = x, y = mtcars$mpg)
  expect_close(predict(fit, x, lambda = asked), expected)
  expect_equal(colnames(coef(fit, asked)), c("10", "0.5", "0.1"))
  expect_close(fit$path$norm[3], sqrt(sum(coef(fit, 10)[-1]^2)))
  expect_refusal(predict(fit_linear(Species ~ ., iris), lambda = 1:2), "argument", "one place")
})

test_that("collinear columns share their coefficient exactly, however large they are", {
  set.seed(1)
  # A copy; a total of two parts; a profit that is small beside the revenue and the cost.
  mixes <- list(
    rbind(c(1, 1, 0), c(0, 0, 1)),
    rbind(c(1, 0, 1), c(0, 1, 1)),
    rbind(c(1, 1, 0), c(0, 2^-14, 2^-14))
  )
  for (shape in list(c(40, 10), c(20, 50))) {
    small <- matrix(rnorm(prod(shape)), shape[1])
    parts <- matrix(rnorm(2 * shape[1]), shape[1])
    y <- small[, 1] + c(parts %*% 1:2) + rnorm(shape[1])
    # Columns this large cost no norm, so they take all that the small ones leave.
    free <- qr(cbind(1, parts))
    outside <- qr.Q(free, complete = TRUE)[, -(1:3)]
    slopes <- svd_ridge(crossprod(outside, small), crossprod(outside, y), intercept = FALSE)
    shares <- qr.coef(free, y - small %*% slopes)[-1]
    for (mix in mixes) {
      for (size in c(1e12, 1e20)) {
        b <- coef(fit_linear(cbind(small, size * parts %*% mix), y))[-1]
        expect_close(b[seq_along(slopes)], slopes, 1e-8)
        expect_close(
          size * b[-seq_along(slopes)],
          crossprod(mix, solve(tcrossprod(mix), shares)),
          1e-6
        )
      }
    }
  }
})
