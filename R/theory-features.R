#' The limiting risk of ridge regression on random features
#'
#' Mei and Montanari's formula, for N features \eqn{f(w'x)} with unit vectors w, and n Gaussian or
#' spherical rows, as all three grow with the dimension d. The activation enters through two
#' Gaussian moments.
#'
#' `lambda` is their penalty: the fit minimises \eqn{\|y - Za\|^2 / n + \psi_1\lambda\|a\|^2}{
#' |y - Za|^2 / n + psi1 lambda |a|^2} on unscaled features. It is d times the `lambda` of [fit_features()].
#'
#' @inheritParams risk_wishart
#' @inheritParams features_network
#' @param psi1 Numbers: features over dimension, N / d. `Inf` gives the kernel limit.
#' @param psi2 Numbers: rows over dimension, n / d.
#' @param signal Numbers: the variance of the linear part of the target.
#' @param lambda Numbers: the penalty.
#' @param nonlinear Numbers: the variance of the rest of the target, which cannot be learnt at these
#'   sizes.
#' @inherit risk_wishart return
#' @examples
#' risk_random_features(psi1 = c(1, 3, 6, Inf), psi2 = 3, lambda = 0.01)
#' @export
risk_random_features <- function(
  psi1,
  psi2,
  signal = 1,
  noise = 1,
  lambda = 0,
  activation = "relu",
  nonlinear = 0
) {
  given <- recycle(
    psi1 = check_numbers(psi1, 0, above = TRUE, infinite = TRUE),
    psi2 = check_numbers(psi2, 0, above = TRUE),
    signal = check_numbers(signal, 0),
    noise = check_numbers(noise, 0),
    lambda = check_numbers(lambda, 0),
    nonlinear = check_numbers(nonlinear, 0)
  )
  moments <- gaussian_moments(check_activation(activation, abs = "pure_abs"))
  if (is.null(moments)) {
    abort("argument", "{.arg activation} must not be linear: see {.fn risk_asymptotic}.")
  }
  features_risk(given, moments)
}

# The variances of the linear part of f(G) and of the rest; NULL if there is no rest.
gaussian_moments <- function(activation) {
  rule <- panel_rule(seq(-14, 14, by = 0.25))
  weights <- rule$weights * stats::dnorm(rule$nodes)
  values <- activate(activation, rule$nodes)
  slope <- sum(weights * rule$nodes * values)
  rest <- sum(weights * (values - sum(weights * values) - slope * rule$nodes)^2)
  if (rest > 1e-20 * sum(weights * values^2)) list(linear = slope^2, rest = rest)
}

features_risk <- function(given, moments) {
  z <- moments$linear / moments$rest
  penalty <- given$lambda / moments$rest
  wide <- is.infinite(given$psi1)
  unit <- finite_width_risk(replace(given$psi1, wide, 1), given$psi2, z, penalty)
  limit <- isotropic_ridge(1 / given$psi2, (1 + given$psi2 * penalty) / (z * given$psi2))
  risk_table(
    times(given$signal, ifelse(wide, limit$bias, unit$bias)) + given$nonlinear,
    times(given$noise + given$nonlinear, ifelse(wide, limit$variance, unit$variance))
  )
}

finite_width_risk <- function(psi1, psi2, z, penalty) {
  # The paper's fixed point reduces to one real root s, which is `top` when there is no penalty.
  psi <- pmin(psi1, psi2)
  b <- 1 + z - psi * z
  root <- sqrt(b^2 + 4 * z * psi)
  top <- ifelse(b > 0, 2 * psi / (b + root), (root - b) / (2 * z))
  p <- psi1 * psi2
  low <- log(top) - 700
  high <- log(top)
  for (halving in 1:64) {
    s <- exp((low + high) / 2)
    g <- s + z * s / (1 + z * s)
    above <- (psi1 - g) * (psi2 - g) > p * penalty * s
    low[above] <- log(s[above])
    high[!above] <- log(s[!above])
  }
  c <- -ifelse(penalty == 0, top, s)
  w <- c * z
  common <- c^2 * (1 - w)^3
  e0 <- common +
    (p - psi1 - psi2 + 1) * w^3 -
    2 * c * w^2 +
    (psi1 + psi2 - 3 * p + 1) * w^2 +
    2 * c * w +
    3 * p * w -
    p
  e1 <- psi2 * c * w^2 - psi2 * c * w + p * w - p
  e2 <- -common + (psi1 - 1) * w^3 + 2 * c * w^2 - (psi1 + 1) * w^2 - 2 * c * w
  pole <- psi1 == psi2 & penalty == 0
  list(bias = ifelse(pole, Inf, e1 / e0), variance = ifelse(pole, Inf, e2 / e0))
}

# Where the formula applies: a random first layer, on an isotropic Gaussian problem.
features_theory <- function(sweep) {
  table <- linear_strengths(sweep)
  features <- learner_values(sweep, "features", features_fourier())
  number <- function(name, default) {
    vapply(
      learner_values(sweep, name, default),
      function(v) if (is.numeric(v) && length(v) == 1) v else NA,
      1
    )
  }
  given <- data.frame(
    psi1 = number("width", NA) / table$p,
    psi2 = table$n / table$p,
    signal = table$seen,
    noise = table$noise,
    lambda = number("lambda", 0) * table$p,
    nonlinear = 0
  )
  isotropic <- vapply(sweep$cases, function(case) is.null(case$covariance), NA)[sweep$case]
  risk <- rep(NA_real_, nrow(table))
  for (rows in group_rows(features)) {
    map <- features[[rows[1]]]
    rows <- rows[
      isotropic[rows] & table$design[rows] == "gaussian" & stats::complete.cases(given[rows, ])
    ]
    moments <- if (map$type == "network" && length(rows) > 0) gaussian_moments(map$activation)
    if (!is.null(moments)) {
      risk[rows] <- table$unexplained[rows] + features_risk(given[rows, ], moments)$risk
    }
  }
  data.frame(risk = risk, kind = "asymptotic")
}
