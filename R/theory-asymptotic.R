#' The limiting risk of ridge regression on an isotropic design
#'
#' The limit as n and p grow with p / n tending to `gamma`, for independent predictors of any law
#' with variance 1 and enough moments. With \eqn{k} the positive root of
#' \eqn{k^2 - (\lambda + \gamma - 1)k - \lambda = 0}, the risk is
#' \deqn{\frac{r^2 k^2 + \sigma^2\gamma}{(1 + k)^2 - \gamma}.}{
#'   (signal k^2 + noise gamma) / ((1 + k)^2 - gamma).}
#'
#' If the predictors explain only a share of the signal, the rest is added to the bias, and also
#' acts as noise, which adds to the variance (Boyer, Theorem 1.6).
#'
#' @inheritParams risk_wishart
#' @param gamma Numbers: the ratio p / n.
#' @param lambda Numbers: the ridge penalty. Or `"optimal"`, for `gamma` times the ratio of noise to
#'   signal, which then appears in the result as `lambda`.
#' @param explained Numbers from 0 to 1, or a function of `gamma`: the share of the signal that the
#'   observed predictors carry.
#' @inherit risk_wishart return
#' @examples
#' risk_asymptotic(gamma = c(0.5, 1, 2), signal = 5)
#' risk_asymptotic(c(0.5, 1, 2), 5, lambda = "optimal", explained = \(gamma) 1 - (1 + gamma)^-1.5)
#' @export
risk_asymptotic <- function(gamma, signal = 1, noise = 1, lambda = 0, explained = 1) {
  gamma <- check_numbers(gamma, 0, infinite = TRUE)
  optimal <- is.character(lambda) && check_choice(lambda, "optimal") == "optimal"
  given <- recycle(
    gamma = gamma,
    signal = check_numbers(signal, 0),
    noise = check_numbers(noise, 0),
    lambda = if (optimal) 0 else check_numbers(lambda, 0, infinite = TRUE),
    explained = explained_at(explained, gamma)
  )
  unexplained <- given$signal * (1 - given$explained)
  signal <- given$signal * given$explained
  noise <- given$noise + unexplained
  lambda <- if (optimal) optimal_penalty(given$gamma, signal, noise) else given$lambda
  unit <- isotropic_ridge(given$gamma, lambda)
  table <- risk_table(unexplained + signal * unit$bias, times(noise, unit$variance))
  if (optimal) {
    table$lambda <- lambda
  }
  table
}

explained_at <- function(explained, gamma) {
  if (is.function(explained)) {
    explained <- unlist(lapply(gamma, explained))
  }
  check_numbers(explained, 0, 1)
}

optimal_penalty <- function(gamma, signal, noise) {
  ifelse(signal == 0, Inf, times(noise, gamma) / signal)
}

# The bias and variance for unit signal and noise, in forms that neither cancel nor overflow.
isotropic_ridge <- function(gamma, lambda) {
  b <- lambda + (gamma - 1)
  root <- Mod(complex(real = b, imaginary = 2 * sqrt(lambda)))
  k <- ifelse(b < 0, 2 * lambda / (root - b), b / 2 + root / 2)
  list(
    bias = ifelse(is.infinite(b), 1, times(k / (1 + k), k / root)),
    variance = ifelse(is.infinite(b), 0, gamma / (1 + k) / root)
  )
}

#' The limiting risk of gradient descent stopped early
#'
#' For gradient flow from zero on \eqn{\|y - Xb\|^2 / (2n)}{|y - Xb|^2 / (2n)}, in the limit of
#' [risk_asymptotic()]. By time t, the flow has fitted the share \eqn{f(x) = 1 - e^{-tx}} of each
#' direction with eigenvalue x. The bias is `signal` times the mean of \eqn{(1 - f)^2}, and the
#' variance is `noise * gamma` times the mean of \eqn{f^2 / x}, under the law of [dmp()].
#'
#' @inheritParams risk_asymptotic
#' @param time Numbers: the time of the flow, which is comparable with `1 / lambda`. Or `"optimal"`,
#'   for the time of least risk, which then appears in the result as `time`.
#' @param step `NULL` for the flow. Otherwise numbers: the step of gradient descent, which then
#'   takes `time / step` steps, rounded, so that \eqn{f(x) = 1 - (1 - step\,x)^{steps}}{ f(x) = 1 -
#'   (1 - step x)^steps}.
#' @inherit risk_wishart return
#' @examples
#' risk_early_stopping(gamma = 2, time = c(0.1, 1, 10, Inf), signal = 5)
#' risk_early_stopping(gamma = c(0.5, 1, 2), time = "optimal", signal = 5)
#' @export
risk_early_stopping <- function(gamma, time, signal = 1, noise = 1, step = NULL) {
  optimal <- !missing(time) && is.character(time) && check_choice(time, "optimal") == "optimal"
  if (optimal && !is.null(step)) {
    abort("argument", "The optimal {.arg time} is for the flow: drop {.arg step}.")
  }
  given <- recycle(
    gamma = check_numbers(gamma, 0),
    time = if (optimal) 0 else check_numbers(time, 0, infinite = TRUE),
    signal = check_numbers(signal, 0),
    noise = check_numbers(noise, 0),
    step = if (is.null(step)) 0 else check_numbers(step, 0, above = TRUE)
  )
  unstable <- given$step * (1 + sqrt(given$gamma))^2 >= 2
  if (any(unstable)) {
    limit <- 2 / (1 + sqrt(given$gamma[unstable][1]))^2
    abort("argument", "Descent diverges unless {.arg step} is below {signif(limit, 4)}.")
  }
  rule <- graded_rule()
  if (optimal) {
    given$time <- unlist(.mapply(best_time, given[c(1, 3, 4)], list(rule = rule)))
  }
  parts <- do.call(rbind, .mapply(stopped_risk, given, list(rule = rule)))
  table <- risk_table(parts[, 1], parts[, 2])
  if (optimal) {
    table$time <- given$time
  }
  table
}

stopped_risk <- function(gamma, time, signal, noise, step, rule) {
  if (is.infinite(time)) {
    return(unlist(risk_asymptotic(gamma, signal, noise)[1:2], use.names = FALSE))
  }
  x <- mp_point(rule$nodes, gamma)
  weights <- rule$weights * 2 / pi * sin(rule$nodes)^2 / x
  fitted <- -expm1(-time * x)
  if (step > 0) {
    steps <- round(time / step)
    fitted <- ifelse(
      step * x < 0.5,
      -expm1(steps * log1p(-pmin(step * x, 0.5))),
      1 - (1 - step * x)^steps
    )
  }
  c(
    signal * (mp_atom(gamma) + sum(weights * (1 - fitted)^2)),
    noise * gamma * sum(weights * fitted^2 / x)
  )
}

best_time <- function(gamma, signal, noise, rule) {
  if (signal == 0 || noise * gamma == 0) {
    return(if (signal == 0) 0 else Inf)
  }
  # Far from the best time the risk is flat to rounding, so a scan brackets the search.
  risk <- function(log_time) sum(stopped_risk(gamma, exp(log_time), signal, noise, 0, rule))
  grid <- log(signal / (noise * gamma)) + seq(-25, 5)
  exp(stats::optimize(risk, grid[which.min(vapply(grid, risk, 1))] + c(-1, 1), tol = 1e-9)$minimum)
}
