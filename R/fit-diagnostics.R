#' Does a fit pass through its training data?
#'
#' @param fit A fit, from any `fit_*()` function.
#' @param ... A place on the fit's path, such as `lambda =`, and `threads`.
#' @param tolerance A number: the largest residual allowed, as a share of the range of the outcome.
#' @return `TRUE` or `FALSE`. For classes, the scores must equal the 0/1 indicators.
#' @examples
#' x <- matrix(rnorm(200), 10, 20)
#' interpolates(fit_linear(x, rnorm(10)))
#' interpolates(fit_linear(x[, 1:5], rnorm(10)))
#' @export
interpolates <- function(fit, ..., tolerance = 1e-7) {
  check_fit(fit)
  tolerance <- check_number(tolerance, 0)
  is_interpolation(fit, residuals(fit, ...), tolerance)
}

is_interpolation <- function(fit, residuals, tolerance = 1e-7) {
  allowed <- apply(fit$y, 2, function(y) {
    # A constant outcome has no range, and one with an offset is itself rounded.
    size <- if (min(y) < max(y)) max(y) - min(y) else abs(y[1])
    tolerance * size + 8 * .Machine$double.eps * max(abs(y))
  })
  all(abs(residuals) <= rep(allowed, each = nrow(fit$y)))
}

#' Exact leave-one-out residuals
#'
#' For each training row, its outcome minus the prediction of the fit made without it. Nothing is
#' refitted.
#'
#' With \eqn{G = (XX' + n\lambda I)^{-1}}, the residual of ridge regression is
#' \eqn{(Gy)_i / G_{ii}}. That holds at `lambda = 0` too, where the usual formula is 0 / 0. The fits
#' that it stands for keep \eqn{n\lambda}, and any scaling from `standardize`, as they were.
#'
#' @inheritParams interpolates
#' @return A numeric vector, or a matrix for classes and several outputs.
#' @examples
#' fit <- fit_linear(mpg ~ ., mtcars)
#' sqrt(mean(loo_residuals(fit)^2))
#' @export
loo_residuals <- function(fit, ...) {
  check_fit(fit)
  UseMethod("loo_residuals")
}

#' The weight of each training row in a prediction
#'
#' @inheritParams interpolates
#' @inheritParams predict.interpolearn_fit
#' @return A matrix with a row for each query and a column for each training row. Times the
#'   outcome, it gives the predictions. For forests, neighbours and windows it is a sparse `Matrix`
#'   if it would have more than 20 million entries, or if you pass `sparse = TRUE`.
#' @examples
#' fit <- fit_linear(mpg ~ wt + hp, mtcars)
#' smoother_weights(fit, mtcars[1:2, ]) %*% mtcars$mpg
#' predict(fit, mtcars[1:2, ])
#' @export
smoother_weights <- function(fit, newdata = NULL, ...) {
  check_fit(fit)
  UseMethod("smoother_weights")
}

#' The effective number of parameters
#'
#' Without `newdata`, the trace of the training rows' [smoother_weights()]: the rank for least
#' squares, plus one for an intercept, and n for any fit that interpolates.
#'
#' With `newdata`, n times the mean squared norm of those rows' weights, which is n times the
#' variance of a prediction for noise of variance 1. It tells interpolating fits apart, and it
#' falls again beyond the interpolation threshold.
#'
#' @inheritParams smoother_weights
#' @return A number.
#' @examples
#' x <- matrix(rnorm(2000), 20, 100)
#' fit <- fit_linear(x, rnorm(20))
#' effective_parameters(fit)
#' effective_parameters(fit, newdata = matrix(rnorm(5000), 50, 100))
#' @export
effective_parameters <- function(fit, newdata = NULL, ...) {
  check_fit(fit)
  UseMethod("effective_parameters")
}

#' @export
effective_parameters.default <- function(fit, newdata = NULL, ...) {
  if (is.null(newdata)) {
    return(smoother_trace(fit, ...))
  }
  weights <- smoother_weights(fit, newdata, ...)
  ncol(weights) * sum(weights^2) / nrow(weights)
}

smoother_trace <- function(fit, ...) UseMethod("smoother_trace")

#' @export
smoother_trace.default <- function(fit, ...) {
  rows <- seq_len(nrow(fit$x))
  sum(smoother_weights(fit, NULL, ...)[cbind(rows, rows)])
}

# From the core's entries. Where no training row counts, a fit predicts the weighted `mean`, or a
# constant if that is NULL.
weights_matrix <- function(entries, shape, sparse, mean = NULL) {
  sparse <- if (is.null(sparse)) prod(shape) > 2e7 else check_flag(sparse)
  lost <- if (!is.null(mean)) which(entries$fallback > 0)
  dense_rows <- if (sparse) 4 * length(lost) else shape[1]
  require_doubles(
    as.double(dense_rows) * shape[2],
    "Ask for fewer rows at a time, or use `sparse = TRUE`."
  )
  if (sparse) {
    rlang::check_installed("Matrix", "for sparse weights.")
    return(Matrix::sparseMatrix(
      c(entries$i + 1, rep(lost, shape[2])),
      c(entries$j + 1, rep(seq_len(shape[2]), each = length(lost))),
      x = c(entries$x, outer(entries$fallback[lost], mean %||% numeric())),
      dims = shape
    ))
  }
  weights <- matrix(0, shape[1], shape[2])
  weights[cbind(entries$i + 1, entries$j + 1)] <- entries$x
  if (length(lost) > 0) {
    weights[lost, ] <- weights[lost, ] + outer(entries$fallback[lost], mean)
  }
  weights
}

# What an averaging fit predicts where no training row counts.
check_empty <- function(empty) {
  if (is.character(empty)) check_choice(empty, "mean") else check_number(empty)
}

mean_weights <- function(fit) {
  weights <- fit$settings[["weights"]]
  if (length(weights) == 0) rep(1 / nrow(fit$y), nrow(fit$y)) else weights / sum(weights)
}

empty_prediction <- function(fit, empty) {
  if (!identical(empty, "mean")) {
    return(rep(empty, ncol(fit$y)))
  }
  first <- fit$y[1, ]
  first + colSums(mean_weights(fit) * (fit$y - rep(first, each = nrow(fit$y))))
}

abort_not_smoother <- function() {
  abort(
    "unsupported",
    c(
      "This fit has no smoother weights or leave-one-out formula.",
      i = "Use {.fn fit_linear} or {.fn fit_kernel} for those, or {.fn risk_curve} for a held-out error."
    )
  )
}

#' @export
smoother_weights.default <- function(fit, newdata = NULL, ...) abort_not_smoother()

#' @export
loo_residuals.default <- function(fit, ...) abort_not_smoother()
