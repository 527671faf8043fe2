# Large inputs take other routes than small ones. Each is checked against plain R at its smallest
# size.

by_svd <- function(x, y) {
  parts <- svd(sweep(x, 2, colMeans(x)))
  kept <- parts$d > 1e-11 * parts$d[1]
  drop(parts$v[, kept] %*% (crossprod(parts$u[, kept], y - mean(y)) / parts$d[kept]))
}

test_that("large least squares agrees with the SVD when singular or ill conditioned", {
  set.seed(1)
  decaying <- function(n, p, decades) {
    side <- min(n, p)
    (gaussian(n, side) * rep(10^seq(0, -decades, length.out = side), each = n)) %*%
      gaussian(side, p)
  }
  wide <- gaussian(150, 600)
  designs <- list(
    repeated_rows = wide[c(1:150, 3, 3, 70), ],
    nearly_repeated = rbind(wide, wide[1, ] + 1e-7 * rnorm(600)),
    one_hot = cbind(
      gaussian(3000, 30),
      diag(20)[sample(20, 3000, TRUE), ],
      diag(15)[sample(15, 3000, TRUE), ]
    ),
    ill_wide = decaying(150, 600, 4),
    ill_tall = decaying(2000, 80, 3),
    very_ill = decaying(2000, 80, 6),
    low_rank = gaussian(200, 40) %*% gaussian(40, 500)
  )
  for (name in names(designs)) {
    x <- designs[[name]]
    y <- rnorm(nrow(x))
    expect_equal(unname(coef(fit_linear(x, y))[-1]), by_svd(x, y), tolerance = 1e-6, label = name)
  }
})

test_that("a fit refined from single precision has all its digits", {
  set.seed(2)
  x <- gaussian(1001, 2002)
  y <- rnorm(1001)
  slopes <- coef(fit_linear(x, y, intercept = FALSE))
  expect_equal(unname(slopes), drop(crossprod(x, solve(tcrossprod(x), y))), tolerance = 1e-10)
})

test_that("very tall features give the fit of the feature matrix", {
  set.seed(3)
  x <- gaussian(1e5, 2)
  y <- cbind(1e4 + sin(x[, 1]), x[, 2]^2)
  z <- x[1:20, ] / 2
  for (lambda in c(1e-3, 1e-13)) {
    for (intercept in c(TRUE, FALSE)) {
      fit <- fit_features(x, y, 85, features_fourier(1), lambda, intercept)
      plain <- fit_linear(feature_matrix(fit, x), y, lambda, intercept)
      expect_equal(
        unname(predict(fit, z)),
        unname(predict(plain, feature_matrix(fit, z))),
        tolerance = 1e-9
      )
    }
  }
})

test_that("screened, unscreened and single queries find the neighbours of brute force", {
  set.seed(4)
  brute <- function(x, y, z, k) {
    apply(z, 1, function(query) {
      squares <- colSums((t(x) - query)^2)
      edge <- sort(squares)[k]
      inside <- squares < edge
      (sum(y[inside]) + (k - sum(inside)) * mean(y[squares == edge])) / k
    })
  }
  clouds <- list(
    plain = gaussian(2300, 25),
    tied = matrix(rbinom(2300 * 25, 1, 0.2), 2300),
    offset = 1e7 + gaussian(2300, 25),
    outlier = rbind(1e6, gaussian(2299, 25)),
    two_scales = gaussian(2300, 25) * 1e-5 + rep_len(0:1, 2300),
    many_rows = gaussian(40300, 3)
  )
  for (name in names(clouds)) {
    z <- utils::tail(clouds[[name]], 300)
    x <- utils::head(clouds[[name]], -300)
    y <- rnorm(nrow(x))
    fit <- fit_knn(x, y, 4)
    expected <- unname(brute(x, y, z[1:100, ], 4))
    expect_equal(unname(predict(fit, z))[1:100], expected, label = name)
    expect_equal(unname(predict(fit, z[1:2, ])), expected[1:2], label = name)
  }
})

test_that("copies of a column share equally, whatever the units of the first columns", {
  set.seed(6)
  x <- gaussian(1200, 100)
  y <- rowSums(x[, c(1, 2, 50)]) + rnorm(1200)
  whole <- unname(coef(lm(y ~ x))[51])
  x[, 1:2] <- 1e-15 * x[, 1:2]
  expect_equal(
    unname(coef(fit_linear(x[, c(1:100, 50, 50, 50)], y))[c(51, 102:104)]),
    rep(whole / 4, 4)
  )
})
