smooth_data <- function(n, d, bandwidth) {
  function() {
    draw <- function(x) list(x = x, y = sin(x[, 1]) + x[, 2] + rnorm(n, sd = 0.1))
    c(
      draw(gaussian(n, d)),
      stats::setNames(draw(gaussian(n, d)), c("z", "truth")),
      bandwidth = bandwidth
    )
  }
}

plain_gaussian <- function(x, z, bandwidth) {
  exp((tcrossprod(x, z) - outer(rowSums(x^2), rowSums(z^2), "+") / 2) / bandwidth^2)
}

solve_gram <- function(gram, y) {
  root <- chol(gram)
  backsolve(root, backsolve(root, y, transpose = TRUE))
}

jobs$kernel <- list(
  title = "Gaussian kernel interpolation, 5,000 x 20, fit and predict 5,000",
  data = smooth_data(5000, 20, 4),
  ours = timed(function(d) {
    predict(fit_kernel(d$x, d$y, kernel_gaussian(d$bandwidth), intercept = FALSE), d$z)
  }),
  peers = list(
    "scikit-learn" = "gaussian_kernel",
    "plain R" = timed(function(d) {
      plain_gaussian(d$z, d$x, d$bandwidth) %*%
        solve_gram(plain_gaussian(d$x, d$x, d$bandwidth), d$y)
    })
  )
)
jobs$kernel_default <- jobs$kernel
jobs$kernel_default$title <- "The same, ours with its default intercept and bandwidth"
jobs$kernel_default$ours <- timed(function(d) predict(fit_kernel(d$x, d$y), d$z))
jobs$kernel_default$peers <- jobs$kernel$peers[1]
jobs$kernel_default$data <- smooth_data(5000, 20, 6.2)
jobs$kernel_default$agree <- as_accurate

jobs$fourier <- list(
  title = "Fourier features, 2,000 x 36, width 8,000, fit",
  data = smooth_data(2000, 36, 8),
  ours = timed(
    function(d) fit_features(d$x, d$y, 8000, features_fourier(d$bandwidth), intercept = FALSE),
    our_predict
  ),
  peers = list(
    "plain R" = timed(
      function(d) {
        weights <- rbind(gaussian(36, 8000) / d$bandwidth, runif(8000, 0, 2 * pi))
        z <- sqrt(2 / 8000) * cos(cbind(d$x, 1) %*% weights)
        list(weights = weights, b = crossprod(z, solve_gram(tcrossprod(z), d$y)))
      },
      function(fit, d) sqrt(2 / 8000) * cos(cbind(d$z, 1) %*% fit$weights) %*% fit$b
    )
  ),
  # Each draws its own features, and the test error varies by a tenth between draws.
  agree = function(ours, theirs, d) mean((ours - d$truth)^2) < 1.3 * mean((theirs - d$truth)^2)
)

jobs$widths <- list(
  title = "A curve over 50 widths up to 5,000, n = 1,000, per replicate",
  data = smooth_data(1500, 36, 8),
  ours = timed(
    function(d) {
      risk_curve(problem_data(d$x, d$y, 1000), fit_features, list(width = 1:50 * 100), reps = 2)
    },
    function(curve, d) curve$train[50],
    per = 2
  ),
  peers = list(
    "our widest fit alone" = ours_too(
      function(d) fit_features(d$x[1:1000, ], d$y[1:1000], 5000),
      function(fit, d) mean(residuals(fit)^2)
    )
  ),
  agree = function(ours, theirs, d) max(ours, theirs) < 1e-16
)
