#' The risk of ridge regression for any covariance
#'
#' An approximation whose relative error is of order 1 / n. With \eqn{e_j} the eigenvalues, let
#' \eqn{k} solve \eqn{\lambda / k + \sum_j e_j / (e_j + k) / n = 1}, and let \eqn{q = \sum_j e_j^2 /
#' (e_j + k)^2 / n}. Then the variance is \eqn{\sigma^2 q / (1 - q)}, and the bias is \eqn{k^2
#' \sum_j e_j \theta_j^2 / (e_j + k)^2 / (1 - q)}.
#'
#' @inheritParams risk_wishart
#' @param n Numbers: the rows.
#' @param eigenvalues One vector: the eigenvalues of the covariance. Or the covariance matrix.
#' @param theta One vector: the true coefficients, in the eigenbasis if `eigenvalues` is a vector.
#'   By default they are equal, with norm 1.
#' @param lambda Numbers: the ridge penalty.
#' @return A data frame of `bias` (squared), `variance` and `risk`, with a row for each element of
#'   `n`, `noise` and `lambda`.
#' @examples
#' risk_spectrum(n = 100, eigenvalues = 1 / (1:300), theta = (1:300)^-0.5, lambda = c(0, 0.01))
#' @export
risk_spectrum <- function(n, eigenvalues, theta = NULL, noise = 1, lambda = 0) {
  given <- recycle(
    n = check_numbers(n, 0, above = TRUE),
    noise = check_numbers(noise, 0),
    lambda = check_numbers(lambda, 0, infinite = TRUE)
  )
  covariance <- check_covariance(eigenvalues, "eigenvalues")
  p <- NROW(covariance)
  theta <- check_numbers(theta %||% rep(1 / sqrt(p), p), arg = "theta")
  if (length(theta) != p) {
    abort("argument", "{.arg theta} must have length {p}, not {length(theta)}.")
  }
  unit <- spectral_ridge(covariance_spectrum(covariance, theta), given$n, given$lambda)
  risk_table(unit$bias, times(given$noise, unit$variance))
}

# The bias, and the variance for unit noise, at each pair of n and lambda.
spectral_ridge <- function(spectrum, n, lambda) {
  e <- spectrum$values[spectrum$values > 0]
  energy <- e * spectrum$coordinates[spectrum$values > 0]^2
  given <- recycle(n = n, lambda = lambda)
  cpp_spectral_ridge(e, energy, given$n, given$lambda, new_job())
}

#' Effective ranks of a covariance
#'
#' The two ranks of Bartlett, Long, Lugosi and Tsigler, for the eigenvalues beyond the k largest:
#' \eqn{r_k = \sum_{j > k} e_j / e_{k + 1}} and \eqn{R_k = (\sum_{j > k} e_j)^2 / \sum_{j > k}
#' e_j^2}.
#'
#' Let k* be the least k with \eqn{r_k \ge bn}. The variance of the minimum-norm interpolator is
#' within constant factors of the noise times \eqn{k^* / n + n / R_{k^*}}{k* / n + n / R}. Those
#' constants are unknown, so this is a diagnostic; [risk_spectrum()] gives predictions.
#'
#' @inheritParams risk_spectrum
#' @param n `NULL`, or numbers of rows.
#' @param b A number: the constant in the definition of k*.
#' @return A data frame of `k`, `r` and `R`, with a row for each k from 0. Given `n`, it has a row
#'   for each n instead, at k* (`NA` if there is none), and adds `n` and the `variance_proxy`.
#' @examples
#' effective_ranks(c(rep(1, 5), rep(0.001, 1995)), n = 50)
#' @export
effective_ranks <- function(eigenvalues, n = NULL, b = 1) {
  covariance <- check_covariance(eigenvalues, "eigenvalues")
  b <- check_number(b, 0, above = TRUE)
  values <- covariance_spectrum(covariance, numeric(NROW(covariance)))$values
  # Ascending, so that each tail is summed from its small end.
  e <- sort(values[values > 0]) / max(values)
  tails <- cumsum(e)
  ranks <- data.frame(k = seq_along(e) - 1L, r = rev(tails / e), R = rev(tails^2 / cumsum(e^2)))
  if (is.null(n)) {
    return(ranks)
  }
  n <- check_numbers(n, 0, above = TRUE)
  ranks <- vctrs::vec_slice(ranks, vapply(n, function(rows) match(TRUE, ranks$r >= b * rows), 1L))
  cbind(n = n, ranks, variance_proxy = ranks$k / n + n / ranks$R)
}
