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
    n = check_numbers(n, 1, whole = TRUE),
    p = check_numbers(p, 1, whole = TRUE),
    signal = check_numbers(signal, 0),
    noise = check_numbers(noise, 0)
  )
  variance <- times(given$noise, inverse_wishart_trace(given$n, given$p))
  risk_table(given$signal * pmax(0, 1 - given$n / given$p), variance)
}

inverse_wishart_trace <- function(n, p) pmin(n, p) / pmax(abs(n - p) - 1, 0)

risk_table <- function(bias, variance) {
  data.frame(bias = bias, variance = variance, risk = bias + variance)
}

# A product in which no noise times an infinite gain is no variance.
times <- function(weight, value) ifelse(weight == 0, 0, weight * value)

#' The exact risk of least squares on some of the features
#'
#' The weak-features model of Belkin, Hsu and Xu: the outcome is linear in independent standard
#' normal features, of which only p are fitted, by minimum-norm least squares. The signal in the
#' others is added to the bias, and acts as noise in [risk_wishart()]. With u that signal, the risk
#' is \deqn{u + (r^2 - u) \max(0, 1 - n/p) + (u + \sigma^2) \frac{\min(n, p)}{|n - p| - 1}.}{ u +
#' (signal - u) max(0, 1 - n/p) + (u + noise) min(n, p) / (|n - p| - 1).}
#'
#' @inheritParams risk_wishart
#' @param theta One vector: the true coefficients of all the features.
#' @param features A string: whether the fit takes the `"first"` p features, or p `"random"` ones.
#' @return A data frame of `bias` (squared), `variance` and `risk`, with a row for each element of
#'   `n`, `p` and `noise`.
#' @examples
#' risk_weak_features(n = 20, p = c(5, 10, 30, 60), theta = 1 / (1:60), noise = 0.04)
#' @export
risk_weak_features <- function(n, p, theta, noise = 1, features = c("first", "random")) {
  energy <- check_numbers(theta)^2
  if (check_choice(features, c("first", "random")) == "random") {
    energy[] <- mean(energy)
  }
  given <- recycle(
    n = check_numbers(n, 1, whole = TRUE),
    p = check_counts(p, max = length(energy)),
    noise = check_numbers(noise, 0)
  )
  outside <- c(rev(cumsum(rev(energy))), 0)[given$p + 1]
  inside <- risk_wishart(given$n, given$p, cumsum(energy)[given$p], given$noise + outside)
  risk_table(outside + inside$bias, inside$variance)
}
