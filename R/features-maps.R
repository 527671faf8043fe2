#' Random features
#'
#' * `features_fourier()`: \eqn{\sqrt{2 / D}\cos(w'x + b)}{sqrt(2 / D) cos(w'x + b)}, with w
#'   Gaussian of standard deviation `1 / bandwidth` and b uniform. Their inner products tend to
#'   [kernel_gaussian()].
#' * `features_network()`: \eqn{f(w'x) / \sqrt{D}}{f(w'x) / sqrt(D)}, a random first layer. Theirs
#'   tend to [kernel_nngp()] with one layer, `sigma_w = 1` and no bias.
#'
#' D is the width, and counts real columns.
#'
#' @inheritParams kernel_gaussian
#' @param activation `"relu"`, `"leaky_relu"`, `"erf"`, `"tanh"`, a vectorised function, or `"abs"`:
#'   here the purely non-linear \eqn{a(|t| - b)}, which has mean 0 and variance 1 for a standard
#'   normal t.
#' @param weights A string: w is `"gaussian"`, with variance 1 / d in each of the d coordinates, or
#'   uniform on the unit `"sphere"`.
#' @param slope A number: the slope of `"leaky_relu"` below zero.
#' @param features Features, which are then drawn afresh; or a fit from [fit_features()], for its
#'   own.
#' @param width A whole number; for a fit, its own by default.
#' @param x A matrix, data frame or vector of rows.
#' @return Features, for [fit_features()]. `feature_matrix()` gives their values.
#' @examples
#' z <- feature_matrix(features_fourier(1), 0:2, width = 5000)
#' tcrossprod(z)
#' @export
features_fourier <- function(bandwidth = NULL) {
  new_features("fourier", "Fourier", bandwidth = check_bandwidth(bandwidth, NULL))
}

#' @rdname features_fourier
#' @export
features_network <- function(activation = "relu", weights = c("gaussian", "sphere"), slope = 0.1) {
  activation <- check_activation(activation, slope, abs = "pure_abs")
  new_features(
    "network",
    activation$name,
    activation = activation,
    weights = check_choice(weights, c("gaussian", "sphere"))
  )
}

#' @rdname features_fourier
#' @export
feature_matrix <- function(features, x, width = NULL, threads = NULL) {
  job <- new_job(threads)
  if (inherits(features, "interpolearn_features_fit")) {
    check_fit(features)
    width <- check_count(width %||% features$width, arg = "width")
    return(on_new_rows(features, x, function(rows) {
      scaled_features(features$features, rows, width, job)
    }))
  }
  x <- predictors_alone(x)$x
  scaled_features(settle_features(features, x, job), x, check_count(width), job)
}

scaled_features <- function(features, x, width, job) {
  cpp_feature_matrix(with_calls(features), x, width, job) / sqrt(width)
}

new_features <- function(type, name, ...) {
  structure(
    list(type = type, name = name, ...),
    class = c("interpolearn_features", "interpolearn_labelled")
  )
}

#' @export
format.interpolearn_features <- function(x, ...) {
  paste0(
    sub("a function", "user's", x$name),
    " features",
    if (!is.null(x$bandwidth)) sprintf(" (bandwidth %.4g)", x$bandwidth)
  )
}

check_features <- function(features) {
  if (!inherits(features, "interpolearn_features")) {
    abort(
      "argument",
      "{.arg features} must be {.code features_fourier()} or {.code features_network()}."
    )
  }
}

# Fourier features have a uniform phase, so centring changes nothing in law, and keeps the digits.
settle_features <- function(features, x, job) {
  check_features(features)
  features$key <- draw_key()
  if (features$type == "fourier") {
    features$bandwidth <- features$bandwidth %||% cpp_median_distance(x, job)
    features$centre <- colMeans(x)
  }
  features
}

# The kernel that the features tend to; NULL if that is not one of ours.
limit_kernel <- function(features) {
  if (features$type == "fourier") {
    kernel_gaussian(features$bandwidth)
  } else if (features$weights == "gaussian" || features$activation$kind == "leaky") {
    network_kernel(
      "nngp",
      list(depth = 1L, activation = features$activation, sigma_w = 1, sigma_b = 0)
    )
  }
}
