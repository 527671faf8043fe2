knn_weights <- function(r, k, exponent = 0) {
  last <- sort(r)[k]
  weights <- (r < last) + (r == last) * (k - sum(r < last)) / sum(r == last)
  if (exponent > 0) {
    weights <- if (min(r) == 0) (r == 0) + 0 else weights * r^-exponent
  }
  weights / sum(weights)
}

all_distances <- function(x, z) t(apply(z, 1, function(query) sqrt(colSums((t(x) - query)^2))))

test_that("the search is exact, by tree and by tiles, on smooth, tied and clustered data", {
  set.seed(1)
  shapes <- list(
    uniform(1500, 2),
    gaussian(700, 30),
    matrix(sample(0:4, 4500, TRUE), ncol = 3),
    uniform(1500, 3) / 1000 + diag(3)[sample(3, 1500, TRUE), ] + 1e6
  )
  for (rows in shapes) {
    z <- rows[1:150, ]
    x <- rows[-(1:140), ]
    y <- rnorm(nrow(x))
    r <- all_distances(x, z)
    ks <- c(7, 1, 60)
    expected <- sapply(ks, function(k) t(apply(r, 1, knn_weights, k)) %*% y)
    fit <- fit_knn(x, y)
    expect_close(predict(fit, z, k = ks), expected, 1e-12)
    expect_close(predict(fit, z[1:5, ], k = ks), expected[1:5, ], 1e-12)
    shuffled <- sample(nrow(x))
    expect_close(predict(fit_knn(x[shuffled, ], y[shuffled], 7), z), expected[, 1], 1e-12)
    singular <- fit_knn(x, y, 7, "singular", 1.3)
    expect_close(smoother_weights(singular, z), t(apply(r, 1, knn_weights, 7, 1.3)), 1e-12)
    found <- neighbours(fit, z, 5)
    expect_equal(found$index, t(apply(r, 1, order))[, 1:5])
    expect_close(found$distance, t(apply(r, 1, sort))[, 1:5])
  }
})

test_that("leave-one-out excludes a row by its index", {
  expect_equal(c(1, 9, 4) - loo_residuals(fit_knn(c(0, 0, 5), c(1, 9, 4))), c(9, 1, 5))
  set.seed(2)
  x <- matrix(sample(0:9, 240, TRUE), ncol = 2)
  y <- x[, 1] + rnorm(120)
  learners <- list(
    function(...) fit_knn(..., k = 4),
    function(...) fit_knn(..., k = 4, weights = "singular"),
    fit_nadaraya_watson,
    function(...) fit_nadaraya_watson(..., window_gaussian(), 0.7),
    function(...) fit_nadaraya_watson(..., window_box(), 0.5),
    function(...) fit_nadaraya_watson(..., window_singular(), 2)
  )
  for (learner in learners) {
    refits <- vapply(1:120, function(i) predict(learner(x[-i, ], y[-i]), x[i, ]), 1)
    expect_close(loo_residuals(learner(x, y)), y - refits)
  }
  tuned <- fit_knn(x, y, "loo")
  expect_close(tuned$path$loo, colMeans(loo_residuals(tuned, k = 1:50)^2))
  expect_equal(tuned$k, which.min(tuned$path$loo))
  expect_draws(autoplot(tuned, "path"))
})

test_that("windows have their weights", {
  set.seed(3)
  for (d in 1:3) {
    x <- uniform(700, d)
    z <- uniform(120, d)
    y <- gaussian(700, 2)
    r <- all_distances(x, z)
    cases <- list(
      list(window_hilbert(), r^-d),
      list(window_singular(), r^(-d / 4) * (r <= 0.3)),
      list(window_box(), r <= 0.3),
      list(window_epanechnikov(), pmax(1 - r^2 / 0.09, 0)),
      list(window_gaussian(), exp(-r^2 / 0.18))
    )
    for (case in cases) {
      bandwidth <- if (case[[1]]$name != "Hilbert") 0.3
      fit <- fit_nadaraya_watson(x, y, case[[1]], bandwidth)
      weights <- case[[2]] / rowSums(case[[2]])
      expect_close(smoother_weights(fit, z), weights, 1e-12)
      expect_close(predict(fit, z), weights %*% y, 1e-12)
    }
  }
  fit <- fit_nadaraya_watson(x, y[, 1], window_singular(), 0.3)
  sizes <- c(Inf, 0.1, 0.3)
  expect_close(
    predict(fit, z, bandwidth = sizes),
    sapply(sizes, function(h) predict(fit, z, bandwidth = h))
  )
})

test_that("windows are exact at the data, and safe far from them and in high dimension", {
  for (window in list(window_hilbert(), window_singular())) {
    expect_identical(
      fitted(fit_nadaraya_watson(c(0, 0, 1, 2), c(1, 3, 0.1, 7), window)),
      c(2, 2, 0.1, 7)
    )
  }
  expect_equal(
    predict(fit_nadaraya_watson(1:3, c(5, 6, 7), window_gaussian(), 1e-3), c(-1e6, 1e6)),
    c(5, 7)
  )
  expect_equal(predict(fit_nadaraya_watson(1:3, c(5, 6, 10), window_box(), 1), c(9, 4)), c(7, 10))
  expect_equal(predict(fit_nadaraya_watson(1:3, 1:3, window_box(), 1, empty = 0), 9), 0)
  set.seed(4)
  x <- gaussian(20, 500)
  z <- gaussian(3, 500)
  logs <- -500 * log(all_distances(x, z))
  weights <- exp(logs - apply(logs, 1, max))
  for (unit in c(1e-200, 1, 1e200)) {
    expect_close(
      predict(fit_nadaraya_watson(x * unit, 1:20), z * unit),
      weights %*% 1:20 / rowSums(weights)
    )
  }
  many <- fit_knn(rep(1:2, 30000), rep(c(0, 1, 2, 5), 15000), 3)
  expect_close(range(fitted(many)), c(1, 3))
  expect_close(loo_residuals(many)[1], -30000 / 29999)
})

test_that("the default bandwidth is near the best by leave-one-out", {
  set.seed(5)
  x <- runif(300)
  y <- sin(8 * x) + rnorm(300, sd = 0.5)
  for (window in list(window_singular(), window_epanechnikov(), window_gaussian())) {
    fit <- fit_nadaraya_watson(x, y, window)
    losses <- colMeans(loo_residuals(fit, bandwidth = 10^seq(-3, 0, by = 0.03))^2)
    expect_lt(mean(loo_residuals(fit)^2), 1.03 * min(losses))
  }
  expect_refusal(fit_nadaraya_watson(x, y, bandwidth = 1), "argument", "bandwidth")
  expect_refusal(fit_knn(x, y, 301), "argument", "`k`")
  expect_draws(autoplot(fit))
})

test_that("classes get their shares, and a curve over k its theory", {
  fit <- fit_knn(c(1, 2, 3, 10), c("a", "b", "b", "a"), 3)
  expect_close(predict(fit, 0, type = "prob"), c(1, 2) / 3)
  set.seed(6)
  curve <- risk_curve(
    problem_regression(100, f = 2, noise = 3),
    fit_knn,
    list(k = c(1, 4)),
    reps = 50
  )
  expect_equal(curve$theory, c(3, 0.75))
  expect_lt(max(abs(curve$risk - curve$theory) / curve$se), 4)
})

test_that("spikes make any regression fit interpolate, and change nothing else", {
  set.seed(7)
  x <- c(0, 1, 1, 1.1, 3)
  y <- c(1, 2, 4, 0, 5)
  z <- c(0.1, 1.03, 2, 2.9, NA)
  for (base in list(fit_linear(x, y), fit_forest(x, y, depth = 1, trees = 2), fit_knn(x, y, 5))) {
    spiked <- add_spikes(base, 0.2)
    expect_close(fitted(spiked), c(1, 3, 3, 0, 5))
    heights <- (c(1, 3, 3, 0, 5) - fitted(base))[c(1, 2, 1, 5, 1)]
    expect_close(predict(spiked, z), predict(base, z) + c(0.5, 0.4, 0, 0.5, 0) * heights)
    expect_close(smoother_weights(spiked, z) %*% y, predict(spiked, z))
  }
  expect_draws(autoplot(spiked))
  expect_refusal(add_spikes(fit_knn(Species ~ ., iris)), "unsupported")
})
