test_that("the isotropic limit has its reference values", {
  gamma <- c(0.5, 1, 2)
  expect_close(risk_asymptotic(gamma, 5, lambda = 0.1)$risk, c(0.7417, 1.9207, 3.2523), 5e-5)
  tuned <- risk_asymptotic(gamma, 5, lambda = "optimal")
  expect_close(tuned$risk, c(0.7417, 1.7913, 3.1085), 5e-5)
  expect_close(tuned$risk, gamma * stieltjes_mp(-tuned$lambda, gamma))
  expect_close(risk_asymptotic(c(0.5, 2), 5, explained = 0.8)$risk, c(3, 5))
  decay <- function(gamma) 1 - (1 + gamma)^-1.5
  expect_close(risk_asymptotic(c(0.099, 3.49), 5, explained = decay)$risk, c(4.9266, 4.3306), 5e-5)
  expect_close(risk_asymptotic(1.13, 5, lambda = "optimal", explained = decay)$risk, 3.674, 2e-4)
})

test_that("the isotropic limit is stable at its edges", {
  gamma <- c(0, 0.5, 1 - 1e-9, 1 + 1e-9, 2)
  expected <- pmax(0, 1 - 1 / gamma) + pmin(gamma, 1) / abs(1 - gamma)
  expect_close(risk_asymptotic(gamma)$risk / pmax(expected, 1), expected / pmax(expected, 1))
  expect_close(risk_asymptotic(c(0.5, 2), lambda = 1e-300)$risk, c(1, 1.5))
  expect_equal(unlist(risk_asymptotic(1)), c(bias = 0, variance = Inf, risk = Inf))
  expect_equal(risk_asymptotic(1, noise = 0, lambda = "optimal")$risk, 0)
  expect_equal(risk_asymptotic(c(2, 2, Inf), 3, lambda = c(1e200, Inf, 0))$risk, c(3, 3, 3))
  expect_equal(risk_asymptotic(1, 0, lambda = "optimal")$risk, 0)
  expect_close(risk_asymptotic(1, 0, lambda = 1e-20)$variance, 0.5e10)
  expect_refusal(risk_asymptotic(1, explained = 2), "argument", "explained")
  expect_refusal(risk_asymptotic(1, lambda = "best"), "argument", "lambda")
})

test_that("a general spectrum has its reference values, and reduces to the isotropic case", {
  risks <- risk_spectrum(100, 1 / (1:300), (1:300)^-0.5, lambda = c(0, 0.01))
  expect_close(round(c(risks$bias, risks$variance), 4), c(0.0286, 0.0412, 0.8020, 0.3567))
  for (lambda in c(0, 1e-20, 0.3, Inf)) {
    n <- c(20, 49, 50, 51, 100)
    expect_equal(
      risk_spectrum(n, rep(1, 50), lambda = lambda),
      risk_asymptotic(50 / n, lambda = lambda)
    )
  }
  expect_equal(risk_spectrum(4, c(3, 1, 0, 0, 0, 0))$risk, 1)

  set.seed(1)
  for (p in c(1, 2, 70)) {
    rotation <- qr.Q(qr(gaussian(p, p)))
    values <- c(2, rexp(p - 1) * (runif(p - 1) < 0.8))
    theta <- rnorm(p)
    expect_equal(
      risk_spectrum(c(10, 90), rotation %*% (values * t(rotation)), drop(rotation %*% theta)),
      risk_spectrum(c(10, 90), values, theta)
    )
  }
  expect_refusal(risk_spectrum(5, matrix(c(1, 2, 2, 1), 2)), "argument", "negative")
  expect_refusal(risk_spectrum(5, 1:3, 1:2), "argument", "theta")
})

test_that("weak features have their reference values", {
  theta <- 1 / (1:60) / sqrt(sum(1 / (1:60)^2))
  risks <- risk_weak_features(20, c(5, 10, 30, 60), theta, 0.04)$risk
  expect_close(round(risks, 4), c(0.1516, 0.1464, 0.4511, 0.6872))
  expect_close(risk_weak_features(20, 10, theta, 0, "random")$risk, 5 / 6 * (1 + 10 / 9))
  expect_equal(risk_weak_features(3, 2:3, c(1, 1, 1), 0)$risk, c(Inf, 0))
})

test_that("early stopping has its reference values and limits", {
  gamma <- c(0.5, 1, 2)
  expect_close(risk_early_stopping(gamma, 3, 5)$risk, c(0.8232, 1.8377, 3.2227), 5e-5)
  expect_close(risk_early_stopping(gamma, 1, 5, step = 0.1)$risk, c(1.4649, 2.1688, 3.1472), 5e-5)
  best <- risk_early_stopping(gamma, "optimal", 5)
  expect_close(round(best$time, 2), c(4.79, 3.07, 1.35))
  expect_close(best$risk, c(0.7704, 1.8376, 3.1303), 5e-5)
  expect_close(risk_early_stopping(c(gamma, 1 + 1e-7), 0, 5)$risk, rep(5, 4))
  expect_close(risk_early_stopping(c(0.5, 1.001), 1e12)$risk, risk_asymptotic(c(0.5, 1.001))$risk)
  expect_equal(risk_early_stopping(gamma, Inf), risk_asymptotic(gamma))
  # At gamma = 1 the density is 1 / (pi sqrt(x)) near zero, which gives this growth.
  expect_close(risk_early_stopping(1, 1e14)$variance, 1e7 * (4 - 2 * sqrt(2)) / sqrt(pi), 1e-6)
  expect_refusal(risk_early_stopping(1, 1, step = 0.6), "argument", "0.5")
})

test_that("the Marchenko-Pastur functions agree with each other and with integration", {
  set.seed(2)
  for (gamma in c(1e-4, 0.3, 1, 4)) {
    edges <- (1 + c(-1, 1) * sqrt(gamma))^2
    atom <- max(0, 1 - 1 / gamma)
    mass <- function(f, to) {
      integrate(function(x) f(x) * dmp(x, gamma), edges[1], to, rel.tol = 1e-10, abs.tol = 0)$value
    }
    q <- edges[1] + diff(edges) * c(0.01, 0.4, 0.9)
    p <- pmp(q, gamma)
    expect_close(p, atom + vapply(q, mass, 1, f = function(x) 1))
    expect_close(pmp(q, gamma, FALSE, TRUE), log1p(-p))
    expect_close(qmp(p, gamma), q)
    expect_close(qmp(log1p(-p), gamma, FALSE, TRUE), q)
    expect_equal(pmp(c(-1, 0, Inf), gamma), c(0, atom, 1))
    expect_equal(qmp(c(0, 1), gamma), c(if (gamma > 1) 0 else edges[1], edges[2]))
    for (z in c(-1e6, -0.3, 12)) {
      expect_close(stieltjes_mp(z, gamma), mass(function(x) 1 / (x - z), edges[2]) - atom / z)
    }
    expect_close(Im(stieltjes_mp(q + 1e-12i, gamma)) / pi, dmp(q, gamma), 1e-6)
    draws <- rmp(5000, gamma)
    expect_lte(abs(mean(draws == 0) - atom), 4 * sqrt(atom * (1 - atom) / 5000))
    expect_gt(ks.test((pmp(draws[draws > 0], gamma) - atom) / (1 - atom), "punif")$p.value, 1e-4)
  }
  # Gavish and Donoho's threshold for singular values.
  expect_close(4 / sqrt(3) / sqrt(qmp(0.5, 1)), 2.858, 2e-4)
  expect_close(stieltjes_mp(c(-1e-30, 0), 0.5), c(2, 2))
  expect_equal(dmp(c(a = NA, b = -1, c = 0, d = 99), 2), c(a = NA, b = 0, c = Inf, d = 0))
  expect_equal(pmp(0, c(0.5, 2)), c(0, 0.5))
  expect_equal(qmp(0.5, 2), 0)
  expect_length(dmp(numeric(), 1), 0)
  expect_warning(expect_equal(qmp(2, 1), NaN), "NaN")
})

test_that("effective ranks have their reference values", {
  expect_equal(
    effective_ranks(c(1, 4, 0, 2)),
    data.frame(k = 0:2, r = c(7 / 4, 1.5, 1), R = c(7 / 3, 1.8, 1))
  )
  j <- 1:2000
  spectra <- list(
    j^0,
    covariance_spiked(5, 1, 1e-3)(2000),
    1 / (j * log(j + 1)^2),
    covariance_power_law(2)(2000)
  )
  ranks <- do.call(rbind, lapply(spectra, effective_ranks, n = 50))
  expect_equal(ranks$k, c(0, 5, 26, 50))
  expect_close(signif(ranks$variance_proxy, 3), c(0.025, 0.125, 0.778, 1.35))
  expect_true(is.na(effective_ranks(1:3, n = 10)$k))
})
