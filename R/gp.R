#' Gaussian-process regression
#'
#' The prior has covariance `amplitude` times the kernel, and each outcome has independent noise of
#' variance `noise`. The posterior mean is that of [fit_kernel()] with `n * lambda = noise /
#' amplitude`. An intercept has a flat prior, and its uncertainty is part of the posterior.
#'
#' With no intercept and an amplitude of 1, the mean at z is \eqn{k_z'(K + noise\, I)^{-1} y}{k'(K +
#' noise I)^-1 y}, and the variance \eqn{k(z, z) - k_z'(K + noise\, I)^{-1} k_z}{k(z, z) - k'(K +
#' noise I)^-1 k}. kernlab's `gausspr()` calls the noise `var`, and by default scales both x and y;
#' here neither is scaled.
#'
#' Settings given as `"ml"` maximise the marginal likelihood; with an intercept, that of the
#' contrasts of the outcome (REML). For that likelihood, eigenvalues of the kernel matrix below its
#' rounding count as equal to it.
#'
#' @inheritParams fit_kernel
#' @param y The outcome: a numeric vector. After a formula or recipe, the data frame.
#' @param noise A variance, or `"ml"`.
#' @param amplitude A number above 0, or `"ml"`. By default `"ml"` if `noise` is, and otherwise 1.
#' @param bandwidth A number, `"ml"`, or `NULL` to keep the kernel's own. If the kernel has none and
#'   `noise` is `"ml"`, it is fitted too.
#' @param object A fit from `fit_gp()`.
#' @param newdata Rows at which to predict or draw; `NULL` stands for the training rows.
#' @param type A string: the posterior mean (`"response"`), `"sd"`, `"interval"` or `"covariance"`.
#' @param level A number: the probability of the interval.
#' @param observation `TRUE` to describe a new noisy outcome, and not the function.
#' @param nsim A whole number of draws.
#' @param seed A number to seed this call alone, or `NULL` to follow [set.seed()].
#' @param prior `TRUE` to draw from the prior, which has mean zero.
#' @return A fit, with the methods of [fit_kernel()] and `logLik()`; `$noise` and `$amplitude` hold
#'   the values used. An interval is a data frame of `mean`, `sd`, `lower` and `upper`. `simulate()`
#'   gives a matrix with a column for each draw. The fit holds an n x n factor, unless the kernel
#'   matrix is singular; each spread then costs as much as the fit.
#' @examples
#' x <- runif(25)
#' fit <- fit_gp(x, sin(6 * x) + rnorm(25, sd = 0.2), noise = "ml")
#' predict(fit, c(0.5, 2), type = "interval")
#' autoplot(fit, draws = 3)
#' @export
fit_gp <- function(
  x,
  y,
  kernel = kernel_gaussian(),
  noise = 0,
  intercept = TRUE,
  amplitude = NULL,
  bandwidth = NULL,
  ...,
  threads = NULL
) {
  data <- training_data(x, y, ..., .for = "fit_gp")
  if (!is.null(output_names(data))) {
    abort("unsupported", "A Gaussian process takes one numeric outcome: see {.fn fit_kernel}.")
  }
  noise <- if (is.character(noise)) check_choice(noise, "ml") else check_number(noise, 0)
  amplitude <- amplitude %||% if (noise == "ml") "ml" else 1
  amplitude <- if (is.character(amplitude)) {
    check_choice(amplitude, "ml")
  } else {
    check_number(amplitude, 0, above = TRUE)
  }
  kernel <- set_bandwidth(as_kernel(kernel), check_bandwidth(bandwidth, "ml"), "ml")
  if (noise == "ml") {
    kernel <- map_kernel(kernel, function(part) {
      if (part$type == "radial") {
        replace(part, "bandwidth", list(part$bandwidth %||% "ml"))
      } else {
        part
      }
    })
  }
  job <- new_job(threads, "Fitting")
  fit <- new_kernel_fit(
    data,
    settle_intercept(data, intercept, !missing(intercept)),
    "interpolearn_gp"
  )
  variances_for <- function(kernel) {
    best_variances(gp_spectrum(fit, with_calls(kernel), job), amplitude, noise)
  }
  fit$kernel <- if (asks_for(kernel, "ml")) {
    best_bandwidth(kernel, data, job, "ml", function(candidate) {
      -variances_for(candidate)$log_likelihood
    })
  } else {
    settle_kernel(kernel, data, job)
  }
  fit$estimated <- sum(noise == "ml", amplitude == "ml", asks_for(kernel, "ml"))
  variances <- if (fit$estimated > 0) {
    variances_for(fit$kernel)
  } else {
    list(amplitude = amplitude, noise = noise)
  }
  fit[c("amplitude", "noise")] <- variances[c("amplitude", "noise")]
  solve_ridge(fit, times(fit$noise, 1 / fit$amplitude) / nrow(fit$x), job)
}

class(fit_gp) <- c("interpolearn_learner_gp", "interpolearn_learner", "function")

#' @export
fit_parts.interpolearn_gp <- function(fit) c(NextMethod(), amplitude = "double", noise = "double")

#' @export
fit_title.interpolearn_gp <- function(fit) {
  paste0(
    "Gaussian process, ",
    format(fit$kernel),
    if (fit$noise > 0) paste(", noise", format(fit$noise, digits = 3))
  )
}

#' @export
fit_facts.interpolearn_gp <- function(fit) {
  c(fit[c("amplitude", "noise")], log_likelihood = c(stats::logLik(fit)), NextMethod())
}

#' @rdname fit_gp
#' @export
predict.interpolearn_gp <- function(
  object,
  newdata = NULL,
  type = c("response", "sd", "interval", "covariance"),
  level = 0.95,
  observation = FALSE,
  ...,
  threads = NULL
) {
  if (missing(type) || !isTRUE(type %in% c("sd", "interval", "covariance"))) {
    if (!missing(level) || !missing(observation)) {
      abort("argument", "{.arg level} and {.arg observation} need another {.arg type}.")
    }
    if (!missing(type)) {
      check_choice(type, c("response", "score", "sd", "interval", "covariance"))
    }
    return(predict.interpolearn_fit(object, newdata, ..., threads = threads))
  }
  check_no_dots(...)
  check_fit(object)
  check_own_values(object)
  job <- new_job(threads, "Predicting")
  extra <- check_flag(observation) * object$noise
  describe_spread(object, newdata, type, level, job, function(x, full) {
    if (full) {
      gp_covariance(object, x, job) + diag(extra, nrow(x))
    } else {
      gp_variances(object, x, job) + extra
    }
  })
}

check_own_values <- function(fit) {
  if (fit$kernel$type == "precomputed") {
    abort(
      "unsupported",
      "A precomputed kernel has no values between new rows: give the kernel as a function."
    )
  }
}

gp_variances <- function(fit, x, job) fit$amplitude * kernel_queries(fit, x, "variances", job)
gp_covariance <- function(fit, x, job) fit$amplitude * kernel_queries(fit, x, "covariance", job)

# The "sd", "interval" or "covariance" of a Gaussian prediction, from spread(x, full).
describe_spread <- function(fit, newdata, type, level, job, spread, ...) {
  if (type == "covariance") {
    rows <- on_new_rows(fit, newdata, function(x) spread(x, TRUE))
    known <- !is.na(rowSums(rows)) & ncol(rows) > 0
    return(rows[, ifelse(known, cumsum(known), NA_integer_), drop = FALSE])
  }
  sd <- sqrt(c(on_new_rows(fit, newdata, function(x) cbind(spread(x, FALSE)))))
  if (type == "sd") {
    return(sd)
  }
  margin <- stats::qnorm((1 + check_number(level, 0, 1)) / 2) * sd
  mean <- c(on_new_rows(fit, newdata, function(x) fit_scores(fit, x, ..., job = job)))
  data.frame(mean = mean, sd = sd, lower = mean - margin, upper = mean + margin)
}

#' @rdname fit_gp
#' @export
simulate.interpolearn_gp <- function(
  object,
  nsim = 1,
  seed = NULL,
  newdata = NULL,
  prior = FALSE,
  ...,
  threads = NULL
) {
  check_no_dots(...)
  check_fit(object)
  check_own_values(object)
  if (!is.null(seed)) {
    withr::local_seed(check_count(seed, -Inf))
  }
  job <- new_job(threads, "Drawing")
  on_new_rows(object, newdata, function(x) {
    gp_draws(object, x, check_count(nsim), check_flag(prior), job)
  })
}

gp_draws <- function(fit, x, count, prior, job) {
  require_doubles(nrow(x) * (6 * nrow(x) + 3 * count), "Draw at fewer rows.")
  covariance <- if (prior) {
    fit$amplitude * cpp_kernel_matrix(core_kernel(fit), x, x, job)
  } else {
    gp_covariance(fit, x, job)
  }
  spectrum <- cpp_spectrum(covariance, diag(nrow(x)), job)
  normals <- sqrt(pmax(spectrum$values, 0)) * matrix(stats::rnorm(nrow(x) * count), nrow(x), count)
  draws <- multiply(spectrum$coordinates, normals, job)
  if (prior) draws else draws + c(fit_scores(fit, x, job = job))
}
