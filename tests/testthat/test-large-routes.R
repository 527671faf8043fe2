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

test_that("distances over many columns keep their digits for close, equal and distant rows", {
  set.seed(1)
  spread <- gaussian(300, 210) + 1e6
  spread[2, ] <- spread[1, ] + 1e-7 * rnorm(210)
  spread[299, ] <- spread[3, ]
  clustered <- spread + 1e9 * rep(0:1, 150)
  for (x in list(spread, clustered)) {
    z <- rbind(x[c(2, 299, 150), ], x[7, ] + 1e-6, 1e200)
    exact <- unname(as.matrix(dist(rbind(x, z))))
    for (bandwidth in c(1e-6, 20)) {
      kernel <- kernel_laplace(bandwidth)
      expect_lt(max(abs(kernel_matrix(kernel, x) - exp(-exact[1:300, 1:300] / bandwidth))), 1e-13)
      expect_lt(
        max(abs(kernel_matrix(kernel, x, z) - exp(-exact[1:300, -(1:300)] / bandwidth))),
        1e-13
      )
    }
    expect_close(fit_kernel(x, x[, 1], lambda = 1)$kernel$bandwidth, stats::median(dist(x)), 1e-13)
  }
})

test_that("a large soft margin is optimal with ties, a rare class or no signal", {
  set.seed(2)
  x <- gaussian(9000, 4)
  noisy <- x[, 1] + rnorm(9000)
  cases <- list(
    list(x, noisy > 0),
    list(round(x), noisy > 0),
    list(x, noisy > 3),
    list(x[, -1], noisy > 1)
  )
  for (case in cases) {
    fit <- fit_max_margin(case[[1]], case[[2]], cost = 2)
    dual <- coef(fit, type = "dual")[-1]
    sign <- 2 * case[[2]] - 1
    expect_true(all(sign * dual >= 0 & sign * dual <= 2))
    expect_lt(abs(sum(dual)), 1e-9)
    # A feasible dual whose objective meets the primal one proves both optimal.
    half <- sum(crossprod(case[[1]], dual)^2) / 2
    hinge <- pmax(1 - sign * cbind(1, case[[1]]) %*% coef(fit), 0)
    expect_close(sum(coef(fit)[-1]^2) / 2 + 2 * sum(hinge), sum(abs(dual)) - half, 1e-9)
  }
})

test_that("loops that share a large node, or many rows, give the result of one thread", {
  set.seed(3)
  x <- gaussian(40000, 4)
  x[30001:40000, ] <- x[1:10000, ]
  y <- exp(x[, 1] / 3) + runif(40000)
  run <- function(threads) {
    withr::local_options(interpolearn.threads = threads)
    withr::local_seed(1)
    list(
      predict(fit_boost(x, y, rounds = 3), x[1:50, ]),
      predict(fit_knn(x, y), x[1:200, ]),
      predict(fit_knn(x, y), x[1:2, ]),
      coef(fit_single_index(x, y, "exp")),
      coef(fit_descent(x, y > 1.5, method = "newton")),
      coef(fit_max_margin(x, y > 1.5, cost = 1))
    )
  }
  both <- run(2)
  expect_identical(both, run(1))
  expect_close(both[[2]], (y[1:200] + y[30001:30200]) / 2)
  expect_close(both[[3]], both[[2]][1:2])
  oracle <- glm.fit(x, y, family = stats::gaussian("log"), control = list(epsilon = 1e-14))
  expect_close(both[[4]], oracle$coefficients, 1e-6)
  expect_close(both[[5]], glm.fit(cbind(1, x), y > 1.5, family = binomial())$coefficients, 1e-6)
})

test_that("a tiny penalty keeps its digits, whether a kernel's eigenvalues fade or end", {
  set.seed(6)
  x <- gaussian(300, 3)
  z <- gaussian(50, 3)
  y <- sin(x[, 1]) + rnorm(300) / 10
  kernel <- kernel_gaussian(2)
  lambdas <- c(1e-13, 1e-12, 1e-11)
  path <- fit_kernel(x, y, kernel, lambdas, FALSE)
  for (lambda in lambdas) {
    duals <- solve(kernel_matrix(kernel, x) + 300 * lambda * diag(300), y, tol = 0)
    expected <- kernel_matrix(kernel, z, x) %*% duals
    expect_close(predict(fit_kernel(x, y, kernel, lambda, FALSE), z), expected, 1e-3)
    expect_close(predict(path, z, lambda = lambda), expected, 1e-3)
    plane <- fit_kernel(x, y, kernel_linear(), lambda, FALSE)
    expect_close(predict(plane, z), z %*% qr.solve(x, y), 1e-9)
  }
})

test_that("a small penalty on singular designs has the variance of none", {
  variances <- function(lambda, p) {
    withr::local_seed(1)
    problem <- problem_linear(6, design = "rademacher")
    replicates(risk_curve(problem, over = list(p = p), lambda = lambda, reps = 40))$variance
  }
  for (p in list(7, 1:18)) {
    for (lambda in c(1e-9, 1e-8, 1e-7)) {
      expect_lt(max(abs(variances(lambda, p) / variances(0, p) - 1)), 1e-3)
    }
  }
})
