#' Minimum-norm least squares and ridge regression
#'
#' With `lambda = 0`, the least-squares solution of least norm, \eqn{b = X^+ y}, at any shape and
#' rank. It interpolates whenever a linear function can. Otherwise, the minimiser of
#' \deqn{\frac{1}{n}\|y - b_0 - Xb\|^2 + \lambda\|b\|^2.}{|y - b0 - Xb|^2 / n + lambda |b|^2.}
#'
#' Several values of `lambda` share one decomposition, and each gets its exact leave-one-out error.
#' The fit then stands at the value with the least; the other methods take `lambda =` for any other,
#' on the path or not. Classes are fitted as 0/1 indicators, and the highest score wins.
#'
#' The work is done on the shorter side of `x`, in time \eqn{np\min(n, p)}{n p min(n, p)}. A
#' well-conditioned problem goes through its Gram matrix, and any other through an orthogonal
#' decomposition. A direction counts as null only if rounding could account for it, with each column
#' judged on its own scale, so the rank does not depend on units.
#'
#' @section Other packages' penalties:
#' | Function | Its penalty for the same fit |
#' |---|---|
#' | scikit-learn's `Ridge` | `alpha = n * lambda` |
#' | `MASS::lm.ridge()` | `n * lambda`, with `standardize = TRUE` here |
#' | `glmnet(alpha = 0, intercept = FALSE, standardize = FALSE)` | `lambda * sqrt(mean(y^2))` |
#'
#' @param x A matrix, data frame or vector of predictors; or a formula or recipe. See
#'   [interpolearn-data].
#' @param y The outcome: a numeric vector or matrix, or a factor. After a formula or recipe, the
#'   data frame.
#' @param lambda The penalty: a number, a vector for a path, or `"loo"` to choose by leave-one-out
#'   among zero and a grid that spans the spectrum of `x`. For `coef()`, values at which to read the
#'   fit.
#' @param intercept `TRUE` or `FALSE`. The intercept is outside the norm.
#' @param standardize `TRUE` or `FALSE`: whether to measure the norm with each column scaled to a
#'   root mean square of 1, after any centring. Coefficients are always on the scale of `x`.
#' @param ... `data`, the data frame of a formula or recipe.
#' @param threads A whole number; see [interpolearn-package] for the default.
#' @return A fit, for [predict()][predict.interpolearn_fit], `coef()` (intercept first),
#'   [summary()][summary.interpolearn_fit], [autoplot()][autoplot.interpolearn_fit],
#'   [loo_residuals()], [smoother_weights()], [effective_parameters()] and [interpolates()].
#'   `$lambda` is its penalty. With several, `$path` is a data frame of `lambda`, the mean squared
#'   errors `train`, `loo` and `gcv`, `effective_parameters` and `norm`.
#' @examples
#' x <- matrix(rnorm(30 * 100), 30, 100)
#' y <- x[, 1] + rnorm(30)
#' summary(fit_linear(x, y))
#'
#' fit <- fit_linear(mpg ~ ., mtcars, lambda = "loo", standardize = TRUE)
#' fit$lambda
#' coef(fit)
#' autoplot(fit)
#' @export
fit_linear <- function(
  x,
  y,
  lambda = 0,
  intercept = TRUE,
  standardize = FALSE,
  ...,
  threads = NULL
) {
  data <- training_data(x, y, ...)
  settings <- list(
    intercept = settle_intercept(data, intercept, !missing(intercept)),
    standardize = check_flag(standardize)
  )
  lambda <- check_lambda(lambda)
  if (length(lambda) != 1) {
    check_can_leave_out(nrow(data$x))
  }
  core <- cpp_linear_fit(data$x, data$y, lambda, settings, new_job(threads, "Fitting"))
  path <- if (length(core$lambda) > 1) ridge_path(core, ncol(data$y))
  new_fit(
    "interpolearn_linear",
    data,
    list(
      settings = settings,
      lambda = chosen_lambda(core$lambda, path),
      path = path,
      lambdas = core$lambda,
      centre = core$centre,
      slopes = core$coefficients,
      levels = core$levels
    )
  )
}

class(fit_linear) <- c("interpolearn_learner_linear", "interpolearn_learner", "function")

# Ascending and distinct; empty for "loo".
check_lambda <- function(lambda) {
  if (is.character(lambda)) {
    check_choice(lambda, "loo")
    return(numeric())
  }
  lambda <- check_numbers(lambda, 0)
  if (length(lambda) > 1) sort(unique(lambda)) else lambda
}

check_can_leave_out <- function(rows) {
  if (rows < 2) abort("data", "Leave-one-out needs at least two rows: use a single {.arg lambda}.")
}

ridge_path <- function(core, outputs) {
  data.frame(lambda = core$lambda, core$path, norm = path_norms(core$coefficients, outputs))
}

path_norms <- function(coefficients, outputs) {
  sqrt(colSums(matrix(colSums(coefficients^2), outputs)))
}

chosen_lambda <- function(lambdas, path) {
  if (is.null(path)) lambdas else lambdas[which.min(path$loo)]
}

#' @export
fit_parts.interpolearn_linear <- function(fit) {
  c(
    settings = "list",
    lambda = "double",
    lambdas = "double",
    centre = "double",
    slopes = "double",
    levels = "double"
  )
}

#' @export
fit_title.interpolearn_linear <- function(fit) {
  paste0(
    if (fit$lambda == 0) "Minimum-norm least squares" else "Ridge regression",
    describe_penalty(fit)
  )
}

describe_penalty <- function(fit) {
  paste0(
    if (fit$lambda > 0) paste0(", lambda = ", format(fit$lambda, digits = 4)),
    if (!is.null(fit$path)) sprintf(" (best of %d penalties by leave-one-out)", nrow(fit$path))
  )
}

# The slopes and levels at each `lambda` in turn. Values off the stored path are fitted afresh.
linear_model_at <- function(fit, lambda, job) {
  lambda <- check_numbers(lambda %||% fit$lambda, 0, arg = "lambda")
  model <- list(lambda = fit$lambdas, coefficients = fit$slopes, levels = fit$levels)
  check_intact(fit$lambda %in% fit$lambdas)
  if (!all(lambda %in% fit$lambdas)) {
    model <- cpp_linear_fit(fit$x, fit$y, sort(unique(lambda)), fit$settings, job)
  }
  outputs <- ncol(fit$y)
  check_intact(
    identical(dim(model$coefficients), c(ncol(fit$x), outputs * length(model$lambda))) &&
      length(model$levels) == ncol(model$coefficients) &&
      length(fit$centre) == ncol(fit$x)
  )
  columns <- rep((match(lambda, model$lambda) - 1) * outputs, each = outputs) + seq_len(outputs)
  slopes <- model$coefficients[, columns, drop = FALSE]
  check_intact(!anyNA(slopes) && !anyNA(model$levels) && !anyNA(fit$centre))
  list(
    slopes = slopes,
    levels = model$levels[columns],
    names = if (length(lambda) > 1 && outputs == 1) as.character(signif(lambda, 6))
  )
}

#' @export
fit_scores.interpolearn_linear <- function(fit, x, lambda = NULL, ..., job) {
  check_no_dots(...)
  model <- linear_model_at(fit, lambda, job)
  scores <- cpp_centred_product(x, fit$centre, model$slopes, job) +
    rep(model$levels, each = nrow(x))
  colnames(scores) <- model$names
  scores
}

#' @export
fit_norm.interpolearn_linear <- function(fit, lambda = NULL, ...) {
  path_norms(linear_model_at(fit, lambda, new_job())$slopes, ncol(fit$y))
}

#' @param object A fit from `fit_linear()`.
#' @rdname fit_linear
#' @export
coef.interpolearn_linear <- function(object, lambda = NULL, ...) {
  check_no_dots(...)
  check_fit(object)
  model <- linear_model_at(object, lambda, new_job())
  check_one_place(length(model$levels), object)
  intercepts <- if (object$settings$intercept) model$levels - colSums(model$slopes * object$centre)
  coefficients <- rbind(intercepts, model$slopes)
  terms <- c(if (object$settings$intercept) "(Intercept)", design_names(object$layout))
  dimnames(coefficients) <- list(terms, model$names)
  if (ncol(coefficients) > 1) {
    shape_outputs(coefficients, object)
  } else {
    stats::setNames(c(coefficients), terms)
  }
}

one_lambda <- function(fit, lambda) check_number(lambda %||% fit$lambda, 0, arg = "lambda")

linear_leave_one_out <- function(fit, lambda = NULL, ..., threads = NULL) {
  check_no_dots(...)
  cpp_linear_leave_one_out(fit$x, fit$y, one_lambda(fit, lambda), fit$settings, new_job(threads))
}

#' @export
loo_residuals.interpolearn_linear <- function(fit, ...) {
  check_can_leave_out(nrow(fit$x))
  shape_outputs(linear_leave_one_out(fit, ...)$residuals, fit)
}

#' @export
smoother_trace.interpolearn_linear <- function(fit, ...) {
  linear_leave_one_out(fit, ...)$path[[1, "effective_parameters"]]
}

#' @export
smoother_weights.interpolearn_linear <- function(
  fit,
  newdata = NULL,
  lambda = NULL,
  ...,
  threads = NULL
) {
  check_no_dots(...)
  lambda <- one_lambda(fit, lambda)
  job <- new_job(threads)
  on_new_rows(fit, newdata, function(x) cpp_linear_smoother(fit$x, x, lambda, fit$settings, job))
}

#' @export
fit_facts.interpolearn_linear <- function(fit) {
  job <- new_job()
  errors <- as.list(linear_leave_one_out(fit)$path[1, c("effective_parameters", "loo", "gcv")])
  if (nrow(fit$x) < 2) {
    errors[c("loo", "gcv")] <- NA_real_
  }
  c(
    list(lambda = fit$lambda),
    cpp_linear_conditioning(fit$x, fit$settings, job),
    list(norm = fit_norm(fit)),
    errors
  )
}
