#' The exact risk of minimum-norm least squares on a Gaussian design
#'
#' For n rows of p independent standard normal predictors, the expected excess risk is
#' \deqn{r^2 \max(0, 1 - n/p) + \sigma^2 \frac{\min(n, p)}{|n - p| - 1},}{
#'   signal max(0, 1 - n/p) + noise min(n, p) / (|n - p| - 1),}
#' where \eqn{r^2} is `signal` and \eqn{\sigma^2} is `noise`. The second term is infinite when n and
#' p differ by at most 1, unless there is no noise.
#'
#' @param n,p Whole numbers: the rows and the predictors.
#' @param signal Numbers: the squared norm of the true coefficients.
#' @param noise Numbers: the variance of the noise.
#' @return A data frame of `bias` (squared), `variance` and `risk`, with a row for each element of
#'   the arguments. Those of length 1 are repeated.
#' @examples
#' risk_wishart(n = 100, p = c(50, 100, 200), signal = 5)
#' @export
risk_wishart <- function(n, p, signal = 1, noise = 1) {
  given <- recycle(
    n = check_numbers(n, 1, whole = TRUE), p = check_numbers(p, 1, whole = TRUE),
    signal = check_numbers(signal, 0), noise = check_numbers(noise, 0)
  )
  inverse_trace <- pmin(given$n, given$p) / pmax(abs(given$n - given$p) - 1, 0)
  risk_table(given$signal * pmax(0, 1 - given$n / given$p), times(given$noise, inverse_trace))
}

risk_table <- function(bias, variance) {
  data.frame(bias = bias, variance = variance, risk = bias + variance)
}

# A product in which no noise times an infinite gain is no variance.
times <- function(weight, value) ifelse(weight == 0, 0, weight * value)
