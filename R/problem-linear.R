#' A simulated linear model
#'
#' \eqn{y = x'\theta + \epsilon}{y = x'theta + e}, with Gaussian noise. Each row is a root of the
#' covariance times independent entries of mean 0 and variance 1.
#'
#' Signal that the p predictors do not carry, through `explained` or a longer `theta`, is counted in
#' the risk and the bias, and reaches the outcome as further Gaussian noise.
#'
#' @param n,p Whole numbers: the rows and the predictors. Leave out one that [risk_curve()] sweeps.
#'   By default `p` is the size of `theta` or `covariance`.
#' @param signal A number: the squared norm of `theta`, at every `p`. A given `theta` is rescaled
#'   only if this is given too.
#' @param noise A number: the variance of the noise.
#' @param design A string: `"gaussian"`; `"rademacher"`, for entries of -1 and 1; or `"t"`, for
#'   Student's heavy tails, scaled to variance 1.
#' @param covariance `NULL` for the identity, a vector of variances (the eigenvalues), a matrix, or
#'   a function of p that gives either, such as [covariance_spiked()]. A smaller `p` takes the
#'   leading part.
#' @param theta `NULL` for equal coefficients, a vector, or a function of p that gives one. With a
#'   smaller `p`, the remaining features exist but are not observed.
#' @param explained A number from 0 to 1, or a function of `gamma = p / n`: the share of the signal
#'   that is in the predictors. The rest is in independent features that are not observed.
#' @param df A number above 2: the degrees of freedom of `design = "t"`.
#' @return A problem, for [risk_curve()] and [simulate()][simulate.interpolearn_problem].
#' @examples
#' problem_linear(n = 100, signal = 5)
#' first <- function(p) as.numeric(1:p == 1)
#' problem_linear(n = 50, p = 500, covariance = covariance_spiked(5), theta = first)
#' @export
problem_linear <- function(
  n = NULL,
  p = NULL,
  signal = 1,
  noise = 1,
  design = "gaussian",
  covariance = NULL,
  theta = NULL,
  explained = 1,
  df = 5
) {
  sized <- Filter(is.numeric, list(theta, covariance))
  if (is.null(p) && length(sized) > 0) {
    p <- NROW(sized[[1]])
  }
  new_problem(
    "interpolearn_problem_linear",
    list(
      n = n,
      p = p,
      signal = if (is.null(theta) || !missing(signal)) signal,
      noise = noise,
      design = design,
      covariance = covariance,
      theta = theta,
      explained = explained,
      df = df
    ),
    required = c("n", "p", "noise", "design", "explained", "df"),
    defaults = list(intercept = FALSE),
    title = "A simulated linear model"
  )
}

#' @export
check_arguments.interpolearn_problem_linear <- function(problem, arguments) {
  check_each(
    arguments,
    n = check_count,
    p = check_count,
    signal = check_variance,
    noise = check_variance,
    design = one_of("gaussian", "rademacher", "t"),
    covariance = function_or(check_covariance),
    theta = function_or(check_numbers),
    explained = function_or(check_number, 0, 1),
    df = function(x, arg) check_number(x, 2, above = TRUE, arg = arg)
  )
}

# What depends on `p`, `covariance` and `theta` alone: the `covariance` of the observed features,
# the `direction` of their best coefficients, the variance of the outcome that is `seen` through
# them and `hidden` from them, and the squared `size` of the whole theta.
linear_geometry <- function(arguments) {
  p <- arguments$p
  if (is.null(arguments$theta) && is.null(arguments$covariance)) {
    # One number stands for p equal ones, so that a million columns cost nothing.
    return(list(direction = 1, seen = p, hidden = 0, size = p))
  }
  at_p <- function(value, check, arg) if (is.function(value)) check(value(p), arg = arg) else value
  theta <- at_p(arguments$theta, check_numbers, "theta") %||% rep(1, p)
  if (length(theta) < p) {
    abort("argument", "{.arg theta} has {length(theta)} values, but {.arg p} is {p}.")
  }
  seen <- seq_len(p)
  p <- length(theta)
  whole <- at_p(arguments$covariance, check_covariance, "covariance")
  if (!is.null(whole) && NROW(whole) < p) {
    abort("argument", "{.arg covariance} has size {NROW(whole)}, but the problem has {p} features.")
  }
  geometry <- if (is.matrix(whole)) {
    correlated_geometry(whole[seq_len(p), seq_len(p), drop = FALSE], theta, seen)
  } else {
    energy <- theta^2 * (whole[seq_len(p)] %||% 1)
    list(
      covariance = whole[seen],
      direction = theta[seen],
      seen = sum(energy[seen]),
      hidden = sum(energy[-seen])
    )
  }
  c(geometry, size = sum(theta^2))
}

# Unobserved features lend the observed ones the part of their signal that those can predict.
correlated_geometry <- function(whole, theta, seen) {
  covariance <- whole[seen, seen, drop = FALSE]
  moments <- drop(whole %*% theta)
  direction <- theta
  if (length(seen) < length(theta)) {
    direction <- unname(coef(fit_linear(covariance, moments[seen], intercept = FALSE)))
  }
  explained <- sum(direction * moments[seen])
  list(
    covariance = covariance,
    direction = direction,
    seen = explained,
    hidden = max(sum(theta * moments) - explained, 0)
  )
}

# The coefficients are sqrt(`scale`) times the direction, and `unexplained` is the variance of the
# rest.
linear_strength <- function(geometry, arguments) {
  signal <- arguments$signal %||% geometry$size
  if (signal > 0 && geometry$size == 0) {
    abort("argument", "A zero {.arg theta} can have no {.arg signal}.")
  }
  explained <- explained_at(arguments$explained, arguments$p / arguments$n)
  scale <- times(signal, explained / geometry$size)
  c(scale = scale, unexplained = scale * geometry$hidden + signal * (1 - explained))
}

#' @export
null_risk.interpolearn_problem_linear <- function(problem, arguments) {
  geometry <- linear_geometry(arguments)
  sum(linear_strength(geometry, arguments) * c(geometry$seen, 1))
}

#' @export
sampler.interpolearn_problem_linear <- function(problem, arguments) {
  geometry <- linear_geometry(arguments)
  strength <- linear_strength(geometry, arguments)
  theta <- sqrt(strength[["scale"]]) * rep_len(geometry$direction, arguments$p)
  law <- design_law(arguments$design, arguments$df, geometry$covariance)
  spread <- sqrt(arguments$noise + strength[["unexplained"]])
  independent_sampler(
    arguments$n,
    unexplained = strength[["unexplained"]],
    function(rows, key, stream) {
      drawn <- cpp_draw_rows(rows, arguments$p, law, key, stream, new_job())
      mean <- c(drawn$x %*% theta)
      list(
        x = name_columns(drawn$x),
        y = mean + spread * c(drawn$noise),
        mean = mean,
        theta = theta
      )
    }
  )
}
