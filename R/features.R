#' Least squares on random features
#'
#' [fit_linear()] on `width` random features \eqn{z_k} of the predictors, which gives
#' \eqn{f(x) = b_0 + \sum_k b_k z_k(x)}. As the width grows the fit tends to
#' that of [fit_kernel()], and the norm of its coefficients to the RKHS norm.
#'
#' Widths are nested: a narrower fit uses the first features of a wider one. Several widths are
#' fitted in one pass, and the methods take `width =` as well as `lambda =`. A [risk_curve()] over
#' `width` uses that, and draws the kernel limit if there are at most 5,000 rows.
#'
#' The feature matrix is never held whole if it is large and far from square. A very wide fit needs
#' memory for a few n x n matrices, and a very tall one for a few `width` x `width` ones; but
#' leave-one-out on a tall fit, and [smoother_weights()], do hold it.
#'
#' @inheritParams fit_linear
#' @param width A whole number of features; a vector of them, with a single `lambda`, for a fit that
#'   stands at the largest; or `Inf`, for the limit from [fit_kernel()].
#' @param features [features_fourier()] or [features_network()].
#' @return A fit, with the methods listed in [fit_linear()].
#' @examples
#' fit <- fit_features(mpg ~ scale(wt) + scale(hp), mtcars, width = c(5, 200), features_network())
#' colMeans(residuals(fit, width = c(5, 200))^2)
#' @export
fit_features <- function(
  x,
  y,
  width,
  features = features_fourier(),
  lambda = 0,
  intercept = TRUE,
  ...,
  threads = NULL
) {
  data <- training_data(x, y, ..., .for = "fit_features")
  intercept <- settle_intercept(data, intercept, !missing(intercept))
  job <- new_job(threads, "Fitting")
  check_features(features)
  if (!missing(width) && identical(unique(width), Inf)) {
    kernel <- limit_kernel(features) %||%
      abort("unsupported", 'This limit needs {.code weights = "gaussian"}.')
    fit <- kernel_fit(data, kernel, lambda, intercept, NULL, job)
    return(structure(fit, class = c("interpolearn_features_limit", class(fit))))
  }
  widths <- ascending(check_counts(width))
  lambda <- check_lambda(lambda)
  if (length(widths) > 1 && length(lambda) != 1) {
    abort("argument", "Give several values of {.arg width} or of {.arg lambda}, not of both.")
  }
  features <- settle_features(features, data$x, job)
  if (length(lambda) == 0) {
    lambda <- penalty_grid(tcrossprod(scaled_features(
      features,
      data$x[sample_rows(data$x, job), , drop = FALSE],
      100,
      job
    )))
  }
  parts <- list(
    settings = list(intercept = intercept),
    features = features,
    widths = widths,
    width = max(widths)
  )
  fit <- new_fit(c("interpolearn_features_fit", "interpolearn_ridge"), data, parts)
  solve_ridge(fit, lambda, job)
}

class(fit_features) <- c("interpolearn_learner_features", "interpolearn_learner", "function")

#' @export
fit_parts.interpolearn_features_fit <- function(fit) {
  c(NextMethod(), features = "list", widths = "integer", width = "integer")
}

#' @export
ridge_core.interpolearn_features_fit <- function(fit, lambda, assessed, job, width = NULL, ...) {
  check_no_dots(...)
  widths <- check_counts(
    width %||% if (assessed) fit$width else fit$widths,
    single = assessed,
    arg = "width"
  )
  cpp_features_fit(
    with_calls(fit$features),
    fit$x,
    fit$y,
    ascending(widths),
    lambda,
    fit$settings$intercept,
    assessed,
    job
  )
}

#' @export
ridge_model_at.interpolearn_features_fit <- function(fit, lambda = NULL, width = NULL, ..., job) {
  check_no_dots(...)
  width <- check_counts(width %||% fit$width, arg = "width")
  lambda <- check_numbers(lambda %||% fit$lambda, 0, arg = "lambda")
  if (length(width) > 1 && length(lambda) > 1) {
    abort("argument", "Give several values of {.arg width} or of {.arg lambda}, not of both.")
  }
  model <- fit$model
  widths <- fit$widths
  if (!all(width %in% widths) || !all(lambda %in% model$lambda)) {
    widths <- ascending(width)
    model <- ridge_core(fit, ascending(lambda), FALSE, job, widths)
  }
  model <- if (length(widths) > 1) {
    take_places(model, width, widths, ncol(fit$y))
  } else {
    take_places(
      model,
      rep_len(lambda, max(length(lambda), length(width))),
      model$lambda,
      ncol(fit$y)
    )
  }
  check_intact(nrow(model$coefficients) >= max(width))
  model$coefficients <- model$coefficients[seq_len(max(width)), , drop = FALSE]
  model$widths <- rep(width, each = ncol(fit$y))
  model
}

#' @export
ridge_model_at.interpolearn_features_limit <- function(fit, lambda = NULL, width = Inf, ..., job) {
  if (!identical(width, Inf)) {
    abort("argument", "This is the kernel limit, whose {.arg width} is `Inf`.")
  }
  ridge_model_at.default(fit, lambda, ..., job = job)
}

#' @export
ridge_product.interpolearn_features_fit <- function(fit, x, coefficients, job) {
  cpp_features_times(with_calls(fit$features), x, coefficients, job)
}

#' @export
coef.interpolearn_features_fit <- function(object, ...) {
  check_fit(object)
  model <- ridge_model_at(object, ..., job = new_job())
  model$coefficients <- model$coefficients *
    rep(sqrt(model$widths), each = nrow(model$coefficients))
  ridge_coef(object, model, model$levels, paste0("feature", seq_len(nrow(model$coefficients))))
}

#' @export
smoother_weights.interpolearn_features_fit <- function(
  fit,
  newdata = NULL,
  lambda = NULL,
  width = NULL,
  ...,
  threads = NULL
) {
  check_no_dots(...)
  job <- new_job(threads)
  at <- function(x) {
    scaled_features(fit$features, x, check_count(width %||% fit$width, arg = "width"), job)
  }
  settings <- c(fit$settings, standardize = FALSE)
  on_new_rows(fit, newdata, function(x) {
    cpp_linear_smoother(at(fit$x), at(x), one_lambda(fit, lambda), settings, job)
  })
}

#' @export
fit_title.interpolearn_features_fit <- function(fit) {
  paste0(fit$width, " random ", format(fit$features), describe_penalty(fit))
}

#' @export
fit_facts.interpolearn_features_fit <- function(fit) {
  list(width = fit$width, lambda = fit$lambda, norm = fit_norm(fit))
}

#' @export
curve_plan.interpolearn_learner_features <- function(learner, sweep) {
  n <- problem_values(sweep, "n")
  intercept <- vapply(learner_values(sweep, "intercept", TRUE), isTRUE, NA)
  width <- vapply(learner_values(sweep, "width"), function(w) if (is.numeric(w)) max(w) else NA, 1)
  features <- learner_values(sweep, "features", features_fourier())
  lapply(features, check_features)
  over_width <- is.numeric(sweep$varied[["width"]])
  has_limit <- !any(vapply(features, function(f) is.null(limit_kernel(f)), NA))
  list(
    path = if (over_width && !is.null(penalty_path(sweep))) {
      list(width = identity)
    } else {
      penalty_path(sweep)
    },
    apart = "width",
    limit = if (over_width && has_limit && max(n) <= 5000) "width",
    notes = data.frame(
      heavy = is_unpenalised(sweep) & abs(n - intercept - width) %in% 0:3,
      threshold_width = n - intercept,
      threshold_n = width + intercept
    ),
    theory = if (inherits(sweep$problem, "interpolearn_problem_linear")) features_theory
  )
}
