gaussian <- function(n, p) matrix(rnorm(n * p), n, p)

# Ridge by the SVD, in plain R. `rank` says how many singular values are real.
svd_ridge <- function(x, y, lambda = 0, intercept = TRUE, rank = NULL, shift = nrow(x) * lambda) {
  y <- as.matrix(y)
  x_mean <- colMeans(x) * intercept
  y_mean <- colMeans(y) * intercept
  parts <- svd(sweep(x, 2, x_mean))
  keep <- seq_len(rank %||% sum(parts$d > 1e-11 * parts$d[1]))
  gain <- parts$d[keep] / (parts$d[keep]^2 + shift)
  rotated <- crossprod(parts$u[, keep, drop = FALSE], sweep(y, 2, y_mean))
  slopes <- parts$v[, keep, drop = FALSE] %*% (gain * rotated)
  drop(rbind(if (intercept) y_mean - x_mean %*% slopes, slopes))
}

refit_residuals <- function(x, y, lambda, intercept = TRUE) {
  vapply(
    seq_along(y),
    function(i) {
      b <- svd_ridge(x[-i, , drop = FALSE], y[-i], intercept = intercept, shift = nrow(x) * lambda)
      y[i] - sum(c(if (intercept) 1, x[i, ]) * b)
    },
    1
  )
}

# The measures of ridge on one simulated design, with the noise integrated out.
exact_measures <- function(x, theta, noise, lambda) {
  n <- nrow(x)
  map <- matrix(svd_ridge(x, diag(n), lambda, intercept = FALSE), ncol(x))
  mean <- x %*% theta
  leftover <- diag(n) - x %*% map
  c(
    bias = sum((map %*% mean - theta)^2),
    variance = noise * sum(map^2),
    train = (sum((leftover %*% mean)^2) + noise * sum(leftover^2)) / n,
    norm = sqrt(sum((map %*% mean)^2) + noise * sum(map^2))
  )
}

correct_digits <- function(estimate, truth) -log10(max(abs(unname(estimate) / truth - 1)))

expect_close <- function(actual, expected, tolerance = 1e-9) {
  testthat::expect_equal(as.vector(actual), as.vector(expected), tolerance = tolerance)
}

expect_refusal <- function(code, kind, pattern = NULL) {
  testthat::expect_error(code, pattern, class = paste0("interpolearn_error_", kind))
}

expect_draws <- function(plot) {
  withr::local_pdf(NULL)
  testthat::expect_silent(print(plot))
}

in_new_process <- function(fn, ..., env = character()) {
  testthat::skip_if_not_installed("callr")
  environment(fn) <- globalenv()
  callr::r(fn, list(...), env = c(callr::rcmd_safe_env(), env))
}

# The data that the layer of a plot with this geom was given.
layer_table <- function(plot, geom) {
  Filter(function(layer) inherits(layer$geom, geom), plot$layers)[[1]]$data
}
