# The class that all fits share. An estimator adds its own parts, and methods for:
# * fit_scores(fit, x, ..., job): a column of predictions for each output, at encoded rows `x`;
# * fit_title(fit): one line that says what it is;
# * fit_parts(fit): the type of each of its own parts, which is checked before any is read;
# * fit_facts(fit): what it adds to summary() and glance();
# * fit_norm(fit, ...), if it has a norm.
# fit_scores() and fit_norm() take vectors of places on a path, and answer for each in turn.

# Of saved fits and curves. Raise it only together with a migration from the previous one.
format_version <- 1L

new_fit <- function(class, data, parts) {
  common <- list(
    format = format_version,
    x = data$x,
    y = data$y,
    layout = data$layout,
    outcome = data$outcome,
    origin = data$origin
  )
  `class<-`(c(common, parts), c(class, "interpolearn_fit"))
}

fit_scores <- function(fit, x, ..., job) UseMethod("fit_scores")
fit_title <- function(fit) UseMethod("fit_title")
fit_parts <- function(fit) UseMethod("fit_parts")
fit_facts <- function(fit) UseMethod("fit_facts")
fit_norm <- function(fit, ...) UseMethod("fit_norm")

#' @export
fit_norm.default <- function(fit, ...) NA_real_

check_format <- function(format, what) {
  if (identical(format, format_version)) {
    return(invisible())
  }
  if (rlang::is_scalar_integerish(format, finite = TRUE) && format > format_version) {
    abort(
      "fit",
      c(
        "This {what} has format {format}, but this interpolearn reads format {format_version}.",
        i = "It was saved by a newer release: upgrade interpolearn."
      )
    )
  }
  if (!isTRUE(all.equal(format, format_version))) {
    abort("fit", "This {what} is damaged: it has no valid format version.")
  }
}

check_fit <- function(fit) {
  if (!inherits(fit, "interpolearn_fit") || !is.list(fit)) {
    abort("argument", "{.arg fit} must be a fit from this package, not {describe_value(fit)}.")
  }
  parts <- unclass(fit) # `$` looks for a method of each class
  check_format(parts[["format"]], "fit")
  types <- c(x = "double", y = "double", layout = "list", outcome = "list", fit_parts(fit))
  wrong <- names(types)[vapply(parts[names(types)], typeof, "", USE.NAMES = FALSE) != types]
  if (length(wrong) > 0) {
    abort("fit", "The fit is damaged: its {.field {wrong}} cannot be read.")
  }
  check_intact(
    is.matrix(parts$x) &&
      is.matrix(parts$y) &&
      nrow(parts$x) == nrow(parts$y) &&
      ncol(parts$y) == max(1, length(output_names(parts)))
  )
}

check_intact <- function(condition) {
  if (!isTRUE(condition)) abort("fit", "The fit is damaged: its parts do not agree. Fit it again.")
}

#' Predict from a fit
#'
#' @param object A fit, from any `fit_*()` function.
#' @param newdata A matrix, data frame or vector: see [interpolearn-data]. `NULL` stands for the
#'   training rows.
#' @param type A string. `"response"` gives numbers or classes, as the outcome was. For classes,
#'   `"score"` gives the fitted 0/1 indicator of each, and `"prob"` gives probabilities where the
#'   estimator has them.
#' @param ... A place on the fit's path, such as `lambda =`: see the estimator's page.
#' @param threads A whole number; see [interpolearn-package] for the default.
#' @return `predict()` and `fitted()` give a numeric vector, a factor for classes, or a matrix for
#'   scores, several outputs or several places on a path. `residuals()` gives the outcome minus the
#'   fitted values; for classes, the indicators minus the scores.
#' @examples
#' fit <- fit_linear(Species ~ ., iris)
#' predict(fit, iris[c(1, 51, 101), ])
#' predict(fit, iris[c(1, 51, 101), ], type = "score")
#' @export
predict.interpolearn_fit <- function(
  object,
  newdata = NULL,
  type = c("response", "score", "prob"),
  ...,
  threads = NULL
) {
  check_fit(object)
  classes <- is_classification(object)
  if (classes && identical(type, "class")) {
    type <- "response"
  }
  type <- check_choice(type, c("response", "score", "prob"))
  if (type == "prob") {
    check_has_probabilities(object)
  }
  job <- new_job(threads, "Predicting")
  scores <- on_new_rows(object, newdata, function(x) fit_scores(object, x, ..., job = job))
  check_one_place(ncol(scores), object)
  shape_predictions(if (type == "prob") to_probabilities(object, scores) else scores, object, type)
}

shape_predictions <- function(scores, fit, type) {
  if (is_classification(fit) && type == "response") {
    scores_to_classes(scores, fit)
  } else {
    shape_outputs(scores, fit)
  }
}

check_has_probabilities <- function(fit) {
  if (!is_classification(fit)) {
    abort("unsupported", "A numeric outcome has no probabilities: leave out {.arg type}.")
  }
}

to_probabilities <- function(fit, scores) UseMethod("to_probabilities")

#' @export
to_probabilities.default <- function(fit, scores) {
  if (!inherits(fit, "interpolearn_averaging")) {
    abort(
      "unsupported",
      'The scores of this fit are not probabilities: use {.code type = "score"}.'
    )
  }
  scores
}

check_one_place <- function(columns, fit) {
  if (columns != ncol(fit$y) && !is.null(output_names(fit))) {
    abort("argument", "With classes or several outputs, ask for one place on the path at a time.")
  }
}

#' @rdname predict.interpolearn_fit
#' @export
fitted.interpolearn_fit <- function(object, ...) predict(object, NULL, ...)

#' @rdname predict.interpolearn_fit
#' @export
residuals.interpolearn_fit <- function(object, ...) {
  scores <- predict(object, NULL, type = "score", ...)
  c(object$y) - scores
}

#' @export
nobs.interpolearn_fit <- function(object, ...) {
  check_fit(object)
  nrow(object$x)
}

# The values of several arguments along a path, as a data frame with a row for each place. NULL
# stands for the fit's own value, which is also the largest that it can give.
path_places <- function(asked, own) {
  for (name in names(own)) {
    last <- own[[name]]
    own[[name]] <- check_numbers(
      asked[[name]] %||% last,
      1,
      last,
      whole = TRUE,
      infinite = TRUE,
      arg = name
    )
  }
  do.call(recycle, own)
}

# From a list with a matrix of scores for each place.
bind_places <- function(scores, places) {
  if (length(scores) == 1) {
    return(scores[[1]])
  }
  result <- do.call(cbind, scores)
  if (ncol(result) == length(scores)) {
    varied <- Filter(function(values) length(unique(values)) > 1, places)
    colnames(result) <- if (length(varied) > 0) do.call(paste, c(varied, sep = " / "))
  }
  result
}

# What coef() returns: a named vector, or a matrix with a column for each output.
named_coefficients <- function(fit, slopes, intercepts, terms, outputs) {
  check_intact(length(terms) == nrow(slopes))
  values <- rbind(if (fit$settings$intercept) intercepts, slopes)
  terms <- c(if (fit$settings$intercept) "(Intercept)", terms)
  if (ncol(values) == 1) {
    return(stats::setNames(c(values), terms))
  }
  dimnames(values) <- list(terms, outputs)
  values
}
