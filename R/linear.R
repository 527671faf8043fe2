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
#' The work is done on the shorter side of `x`, in time \eqn{np\min(n, p)}{n p min(n, p)}. A problem
#' goes through its Gram matrix where that is accurate, and otherwise through an orthogonal
#' decomposition. A direction counts as null only if rounding could account for it, with each column
#' judged on its own scale, so the rank does not depend on units. Columns that are collinear to
#' within their rounding count as exactly so, however much larger they are than the others.
#'
#' @section Other packages' penalties:
#' | Function | Its penalty for the same fit |
#' |---|---|
#' | scikit-learn's `Ridge` | `alpha = n * lambda` |
#' | `MASS::lm.ridge()` | `n * lambda`, with `standardize = TRUE` here |
#' | `glmnet(alpha = 0, intercept = FALSE, standardize = FALSE)` | `lambda * sqrt(mean(y^2))` |
#'
#' glmnet standardises by default, and this does not. It also iterates to a tolerance, so at
#' `lambda = 0` with p > n it does not give the solution of least norm.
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
#'   [update()][update.interpolearn_fit], [loo_residuals()], [smoother_weights()],
#'   [effective_parameters()] and [interpolates()]. `$lambda` is its penalty. With several, `$path`
#'   is a data frame of `lambda`, the mean squared errors `train`, `loo` and `gcv`,
#'   `effective_parameters` and `norm`.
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
  data <- training_data(x, y, ..., .for = "fit_linear")
  settings <- list(
    intercept = settle_intercept(data, intercept, !missing(intercept)),
    standardize = check_flag(standardize)
  )
  fit <- new_fit(c("interpolearn_linear", "interpolearn_ridge"), data, list(settings = settings))
  solve_ridge(fit, check_lambda(lambda), new_job(threads, "Fitting"))
}

class(fit_linear) <- c("interpolearn_learner_linear", "interpolearn_learner", "function")

#' @export
ridge_core.interpolearn_linear <- function(fit, lambda, assessed, job, ...) {
  check_no_dots(...)
  cpp_linear_fit(fit$x, fit$y, lambda, fit$settings, assessed, job)
}

#' @export
ridge_product.interpolearn_linear <- function(fit, x, coefficients, job) {
  cpp_centred_product(x, fit$model$centre, coefficients, job)
}

#' @export
fit_title.interpolearn_linear <- function(fit) {
  paste0(
    if (fit$lambda == 0) "Minimum-norm least squares" else "Ridge regression",
    describe_penalty(fit)
  )
}

#' @param object A fit from `fit_linear()`.
#' @rdname fit_linear
#' @export
coef.interpolearn_linear <- function(object, lambda = NULL, ...) {
  check_no_dots(...)
  check_fit(object)
  model <- ridge_model_at(object, lambda, job = new_job())
  check_intact(length(object$model$centre) == nrow(model$coefficients))
  levels <- model$levels - colSums(model$coefficients * object$model$centre)
  ridge_coef(object, model, levels, design_names(object$layout))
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
  c(
    list(lambda = fit$lambda),
    cpp_linear_conditioning(fit$x, fit$settings, new_job()),
    ridge_facts(fit)
  )
}
