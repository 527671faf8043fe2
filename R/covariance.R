#' Covariances for a linear problem, at any number of predictors
#'
#' * `covariance_spiked()`: `spikes` eigenvalues equal to `size`, and the others to `rest`.
#' * `covariance_power_law()`: eigenvalue j is \eqn{j^{-exponent}}.
#' * `covariance_ar1()`: predictors i and j have correlation \eqn{\rho^{|i - j|}}.
#'
#' @param spikes A whole number.
#' @param size,rest,exponent Numbers of at least 0.
#' @param rho A number from -1 to 1.
#' @return A function of p that gives the eigenvalues or the matrix, for [problem_linear()].
#' @examples
#' covariance_power_law(2)(5)
#' problem_linear(n = 50, covariance = covariance_ar1(0.5))
#' @export
covariance_spiked <- function(spikes = 1, size = 1, rest = 0.01) {
  spikes <- check_count(spikes, 0)
  size <- check_number(size, 0)
  rest <- check_number(rest, 0)
  new_covariance("spiked", c(spikes, size, rest), function(p) {
    ifelse(seq_len(p) <= spikes, size, rest)
  })
}

#' @rdname covariance_spiked
#' @export
covariance_power_law <- function(exponent = 1) {
  exponent <- check_number(exponent, 0)
  new_covariance("power law", exponent, function(p) seq_len(p)^-exponent)
}

#' @rdname covariance_spiked
#' @export
covariance_ar1 <- function(rho = 0.5) {
  rho <- check_number(rho, -1, 1)
  new_covariance("AR1", rho, function(p) {
    require_doubles(3 * as.double(p)^2, "Give the eigenvalues instead of a matrix.")
    stats::toeplitz(rho^(seq_len(p) - 1))
  })
}

# The label stands for the function in legends and in checkpoints.
new_covariance <- function(name, values, at) {
  structure(
    function(p) at(check_count(p)),
    label = sprintf("%s(%s)", name, toString(values)),
    class = c("interpolearn_labelled", "function")
  )
}

#' @export
format.interpolearn_labelled <- function(x, ...) attr(x, "label")

#' @export
print.interpolearn_labelled <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}

# A vector of eigenvalues, or a symmetric matrix.
check_covariance <- function(x, arg) {
  if (missing(x) || !is.matrix(x)) {
    return(check_numbers(x, 0, arg = arg))
  }
  values <- matrix(check_numbers(x, arg = arg), nrow(x))
  if (nrow(x) != ncol(x) || max(abs(values - t(values))) > 1e-10 * max(abs(values))) {
    abort("argument", "As a matrix, {.arg {arg}} must be square and symmetric.")
  }
  values
}

# The eigenvalues, and the coordinates of the columns of `vectors` in the eigenvectors.
covariance_spectrum <- function(covariance, vectors) {
  if (!is.matrix(covariance)) {
    return(list(values = covariance, coordinates = vectors))
  }
  spectrum <- cpp_spectrum(covariance, as.matrix(vectors), new_job())
  rounding <- 8 * nrow(covariance) * .Machine$double.eps * max(abs(spectrum$values))
  if (min(spectrum$values) < -rounding) {
    abort(
      "argument",
      "The covariance has the negative eigenvalue {signif(min(spectrum$values), 3)}."
    )
  }
  spectrum$values[spectrum$values <= rounding] <- 0
  spectrum
}

# L with LL' the covariance, as the core takes it: one column for a diagonal, none for the identity.
covariance_root <- function(covariance) {
  if (!is.matrix(covariance)) {
    return(if (is.null(covariance)) matrix(0, 0, 0) else cbind(sqrt(covariance)))
  }
  root <- cpp_cholesky(covariance, new_job())
  # A pivot at the level of rounding would pass for one more dimension.
  if (nrow(root) > 0 && all(diag(root)^2 > 1e-9 * diag(covariance))) {
    return(root)
  }
  spectrum <- covariance_spectrum(covariance, diag(nrow(covariance)))
  spectrum$coordinates * rep(sqrt(spectrum$values), each = nrow(covariance))
}

design_law <- function(design, df = 0, covariance = NULL) {
  list(design = design, df = df, root = covariance_root(covariance))
}
