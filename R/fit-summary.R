#' Summaries of a fit
#'
#' `summary()` and `glance()` give the same facts, as a list that prints and as one row. `tidy()`
#' gives the coefficients; for trees that lower an impurity, the [variable_importance()]; and for
#' other forests and local averages, their settings. `augment()` adds predictions to data.
#'
#' Every fit reports `nobs`, `predictors` (encoded columns), `train` (mean squared error) and
#' `interpolates`, and then what applies to it. A quantity has the same name for every estimator, so
#' [vctrs::vec_rbind()] stacks the rows of different fits.
#'
#' A linear fit adds `lambda`, the `rank` and `condition_number` of the predictors
#' (centred, if there is an intercept; over the nonzero singular values), the `norm` of the
#' coefficients without the intercept, `effective_parameters`, and the `loo` and `gcv` errors.
#'
#' @param object,x A fit, from any `fit_*()` function.
#' @param newdata,new_data A data frame or matrix; `NULL` stands for the encoded training rows. The
#'   two names mean the same.
#' @param ... For `tidy()` and `augment()`, a place on the fit's path, such as `lambda =`.
#' @return `glance()`, `tidy()` and `augment()` give data frames. `tidy()` has `term` and
#'   `estimate`, and `output` if there are several. `augment()` adds `.pred` (or `.pred_class`, or a
#'   `.pred_` column for each output), and `.resid` if a single numeric outcome is among the
#'   columns.
#' @examples
#' fit <- fit_linear(mpg ~ wt + hp, mtcars)
#' summary(fit)
#' tidy(fit)
#' head(augment(fit, mtcars))
#' @export
summary.interpolearn_fit <- function(object, ...) {
  check_no_dots(...)
  check_fit(object)
  facts <- c(common_facts(object), fit_facts(object))
  structure(facts, title = fit_title(object), class = "interpolearn_summary")
}

common_facts <- function(fit) {
  residuals <- residuals(fit)
  list(
    nobs = nrow(fit$x),
    predictors = ncol(fit$x),
    train = sum(residuals^2) / nrow(fit$x),
    interpolates = is_interpolation(fit, residuals)
  )
}

#' @export
print.interpolearn_summary <- function(x, ...) {
  labels <- c(
    nobs = "rows",
    train = "training error",
    loo = "leave-one-out error",
    gcv = "GCV error"
  )[names(x)]
  labels[is.na(labels)] <- gsub("_", " ", names(x)[is.na(labels)])
  show <- function(v) {
    if (isTRUE(v)) {
      "yes"
    } else if (isFALSE(v)) {
      "no"
    } else {
      format(v, digits = 4)
    }
  }
  values <- vapply(x, show, "")
  writeLines(c(attr(x, "title"), paste0("  ", format(labels), "  ", values)))
  invisible(x)
}

#' @export
print.interpolearn_fit <- function(x, ...) {
  check_fit(x)
  outputs <- if (is_classification(x)) "{ncol(x$y)} class{?es}" else "{ncol(x$y)} output{?s}"
  shape <- cli::pluralize(paste("  {nrow(x$x)} row{?s}, {ncol(x$x)} predictor{?s},", outputs))
  writeLines(c(fit_title(x), shape))
  invisible(x)
}

#' @rdname summary.interpolearn_fit
#' @export
glance.interpolearn_fit <- function(x, ...) vctrs::new_data_frame(c(summary(x, ...)))

#' @rdname summary.interpolearn_fit
#' @export
tidy.interpolearn_fit <- function(x, ...) {
  estimates <- as.matrix(coef(x, ...))
  table <- data.frame(term = rep(rownames(estimates), ncol(estimates)), estimate = c(estimates))
  if (ncol(estimates) > 1) {
    table$output <- rep(colnames(estimates), each = nrow(estimates))
  }
  table
}

term_table <- function(values) data.frame(term = names(values), estimate = as.double(values))

#' @rdname summary.interpolearn_fit
#' @export
augment.interpolearn_fit <- function(x, newdata = NULL, ..., new_data = NULL) {
  newdata <- newdata %||% new_data
  predictions <- predict(x, newdata, ...)
  table <- if (is.null(newdata)) training_table(x) else as_table(newdata, NROW(predictions))
  columns <- prediction_columns(predictions)
  table[names(columns)] <- columns
  observed <- table[[x$outcome$name]]
  if (is.numeric(observed) && !is.null(columns[[".pred"]])) {
    table$.resid <- observed - predictions
  }
  table
}

# Predictions as a list of columns, named as in tidymodels.
prediction_columns <- function(predictions) {
  if (is.factor(predictions)) {
    list(.pred_class = predictions)
  } else if (is.matrix(predictions)) {
    stats::setNames(as.list(as.data.frame(predictions)), paste0(".pred_", colnames(predictions)))
  } else {
    list(.pred = predictions)
  }
}

as_table <- function(data, rows) {
  if (is.data.frame(data)) {
    return(data)
  }
  as.data.frame(if (is.matrix(data) || length(data) == rows) data else t(data))
}

training_table <- function(fit) {
  table <- stats::setNames(as.data.frame(fit$x), design_names(fit$layout))
  outputs <- fit$outcome$outputs
  table[outputs %||% fit$outcome$name] <- as.data.frame(training_outcome(fit))
  table
}
