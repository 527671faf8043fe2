test_that("kernels have their formulas, across tiles", {
  set.seed(1)
  x <- gaussian(141, 3)
  z <- gaussian(133, 3)
  r <- distances(x, z) / 0.7
  matern <- function(nu) {
    2^(1 - nu) / gamma(nu) * (sqrt(2 * nu) * r)^nu * besselK(sqrt(2 * nu) * r, nu)
  }
  cases <- list(
    list(kernel_linear(), x %*% t(z)),
    list(kernel_polynomial(3, 2, 0.5), (x %*% t(z) / 2 + 2)^3),
    list(kernel_gaussian(0.7), exp(-r^2 / 2)),
    list(kernel_laplace(0.7), exp(-r)),
    list(kernel_matern(0.7), matern(1.5)),
    list(kernel_matern(0.7, 2.5), matern(2.5)),
    list(kernel_matern(0.7, 0.8), matern(0.8)),
    list(2 * kernel_laplace(0.7) * kernel_linear() + 1, 2 * exp(-r) * x %*% t(z) + 1),
    list(kernel_laplace(0.7) + function(x, z) tcrossprod(x, z)^2, exp(-r) + (x %*% t(z))^2),
    list(function(a, b) sum(a * b), x %*% t(z))
  )
  for (case in cases) {
    expect_lt(max(abs(kernel_matrix(case[[1]], x, z) / case[[2]] - 1)), 1e-9)
  }
  expect_close(
    kernel_matrix(kernel_gaussian(), x),
    exp(-distances(x)^2 / 2 / median(dist(x))^2),
    1e-14
  )
  expect_close(
    kernel_matrix(kernel_gaussian(1), 0, 0:40) / exp(-pmin(0:40, 37)^2 / 2),
    rep(1:0, c(38, 3)),
    1e-14
  )
})

test_that("distances are exact under offsets and extreme units", {
  expect_close(kernel_matrix(kernel_gaussian(1), 1.7e9 + 0:1)[2], exp(-1 / 2), 1e-15)
  set.seed(2)
  x <- gaussian(5, 40)[c(1:5, 1), ]
  expect_identical(kernel_matrix(kernel_laplace(), x + 1e8)[c(1, 6)], c(1, 1))
  for (unit in c(1e-200, 1e200)) {
    expect_close(kernel_matrix(kernel_laplace(), x * unit), kernel_matrix(kernel_laplace(), x))
  }
  expect_close(kernel_matrix(kernel_laplace(), c(rep(0, 9), 2))[10], exp(-1))
})

test_that("the centered-forest kernel has the golden values", {
  x <- rbind(c(0.1, 0.1), c(0.2, 0.7), c(0.4, 0.3), c(0.9, 0.2))
  expect_close(kernel_matrix(kernel_centered_forest(), x, c(0.3, 0.2)), c(3, 0, 3, 1) / 4)
  expect_close(kernel_matrix(kernel_centered_forest(3), x, c(0.3, 0.2)), c(3, 0, 3, 1) / 8)
  expect_close(kernel_matrix(kernel_centered_forest(3), t(c(0, 0.3)), c(0.01, 0.3)), 1)
})

test_that("a bad kernel is refused, and an error in the user's function reaches them", {
  expect_refusal(kernel_gaussian(0), "argument", "bandwidth")
  expect_refusal(kernel_linear() - kernel_linear(), "unsupported")
  expect_refusal(fit_kernel(1:5, 1:5, kernel_gaussian), "argument", "kernel_gaussian\\(\\)")
  expect_refusal(fit_kernel(1:5, 1:5, function(x, z) distances(x, z)), "argument", "semi-definite")
  expect_refusal(kernel_matrix(function(x, z) NA, 1:3), "argument", "finite")
  expect_refusal(kernel_matrix(kernel_polynomial(400), 1:30), "data", "finite")
  fragile <- function(x, z) if (any(x > 300)) stop("out of range") else tcrossprod(x, z)
  expect_error(kernel_matrix(fragile, 1:600), "out of range")
})

test_that("network kernels have their reference values", {
  x <- rbind(c(1, 0, 0), c(0.6, 0.8, 0))
  expected <- list(
    relu = c(0.9831250000, 0.7290412340, 2.9181250000, 1.5270287097),
    erf = c(1.0276152583, 0.5673558916, 3.6837459948, 1.7596144994),
    abs = c(3.8800000000, 3.2248995761, 11.5975000000, 5.3632064488)
  )
  both <- function(activation, ...) {
    c(
      kernel_matrix(kernel_nngp(2, activation, 1.5, 0.1, ...), x)[1:2],
      kernel_matrix(kernel_ntk(2, activation, 1.5, 0.1, ...), x)[1:2]
    )
  }
  for (name in names(expected)) {
    expect_close(both(name), expected[[name]], 1e-10)
  }
  expect_close(both(function(t) 2 * pnorm(sqrt(2) * t) - 1), expected$erf, 1e-8)
  expect_close(both(function(t) pmax(t, 0.3 * t)), both("leaky_relu", slope = 0.3), 1e-3)
  expect_close(both("tanh"), both(tanh), 1e-8)

  awkward <- rbind(x, x, 3 * x, -x, 0)
  for (activation in c("relu", "abs", "erf", "tanh")) {
    gram <- kernel_matrix(kernel_ntk(3, activation, sigma_b = 0), awkward)
    expect_true(all(is.finite(gram)))
    expect_close(gram[1, ], gram[3, ], 1e-14)
  }
  expect_equal(
    summary(fit_kernel(c(-2, -1, 1, 3), 1:4, kernel_ntk(sigma_b = 0), intercept = FALSE))$rank,
    2
  )
})
