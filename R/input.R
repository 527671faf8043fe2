#' The data that every estimator takes
#'
#' Each `fit_*()` function takes `(x, y)`, `(formula, data)` or `(recipe, data)`.
#'
#' @section Predictors:
#' `x` is a matrix, a data frame or a single vector. Integer and logical columns count as
#' numbers, a `Date` as days, a `POSIXct` or `difftime` as seconds, and a matrix column as several
#' columns. A factor or character column becomes one 0/1 column for each level that occurs. No
#' level is dropped as a reference, since that choice would change a minimum-norm fit. For
#' trees a factor stays one variable, with its levels ordered by the outcome.
#'
#' A formula may hold transformations and interactions, and `- 1` to leave out the intercept. The
#' values of other variables in it are copied into the fit. `y ~ .` costs about as much as a
#' matrix at any width. A recipe is prepared on `data`, unless it has been already.
#'
#' @section Outcomes:
#' `y` is a numeric vector, a numeric matrix or data frame (several outputs), or a factor,
#' character or logical vector (classes).
#'
#' @section New data:
#' Columns are matched by name and levels by label. Without names the number of columns must
#' match. A plain vector is one row, or one column if the fit has a single predictor. There is
#' always one result for each row: `NA` where a predictor is missing.
#'
#' @section What is refused:
#' No row is ever dropped unasked. These are errors that name the column:
#' * `NA`, `NaN` or `Inf` in training data, and `Inf` in new data;
#' * numbers or dates that were read as text, such as `"1,5"` or `"12 %"`;
#' * text labels that differ only in the spaces around them;
#' * a missing column, a column of another type, or a level not seen in training;
#' * a term such as `I(x - mean(x))`, whose value for a row would depend on the other new rows.
#'
#' @name interpolearn-data
NULL

# The one entry for training data. Returns the encoded `x` and `y`, with the `layout` and
# `outcome` that describe them, and `intercept = FALSE` if a formula says so. With `.coded`, a
# factor becomes one column of codes, and not a column for each level. `.for` names the estimator
# that is calling, whose arguments are then recorded as the `origin`.
training_data <- function(x, y, ..., .for = NULL, .coded = FALSE) {
  encoded <- !missing(x) && inherits(x, "interpolearn_encoded")
  data <- if (encoded) unclass(x) else read_training(x, y, ..., .coded = .coded)
  if (encoded) {
    check_no_dots(...)
  }
  if (!is.null(.for)) {
    data$origin <- record_origin(.for, parent.frame(), data$intercept)
  }
  data
}

read_training <- function(x, y, ..., formula, data, .coded) {
  check_no_dots(...)
  if (!missing(formula)) {
    if (!missing(x) && !missing(data)) {
      abort("argument", "Give {.arg x} or {.arg formula}, not both.")
    }
    if (!missing(x)) {
      data <- x
    }
    x <- formula
  } else if (missing(x)) {
    abort("argument", "Give the data as {.code (x, y)} or {.code (formula, data)}.")
  }
  if (!inherits(x, c("formula", "recipe"))) {
    if (!missing(data)) {
      abort("argument", "{.arg data} goes with a formula or a recipe.")
    }
    if (missing(y)) {
      abort("argument", "The outcome {.arg y} is missing.")
    }
    return(encode_training(list(predictors = as_predictors(x, "x"), y = y, name = "y"), .coded))
  }
  if (!missing(y) && !missing(data)) {
    abort("argument", "Give the data once, and name the arguments that follow it.")
  }
  data <- if (!missing(data)) {
    data
  } else if (!missing(y)) {
    y
  }
  encode_training(
    if (inherits(x, "recipe")) read_recipe(x, data) else read_formula(x, data),
    .coded
  )
}

# `parts` has the `predictors`, the outcome `y` and its `name`, and perhaps the `source` that
# derives the predictors from raw data.
encode_training <- function(parts, coded) {
  predictors <- parts$predictors
  if (nrow(predictors) == 0) {
    abort("data", "The training data have no rows.")
  }
  if (ncol(predictors) == 0) {
    abort("data", "The training data have no predictors.")
  }
  layout <- list(columns = describe_columns(predictors, coded), source = parts$source)
  if (coded && "factor" %in% layout$columns$kinds[unlist(parts$source$terms$products)]) {
    abort(
      "unsupported",
      "Trees find the interactions of a factor by themselves: leave them out of the formula."
    )
  }
  x <- encode_columns(predictors, layout$columns)
  check_training_values(x, layout$columns)
  x <- multiply_terms(x, layout)
  outcome <- encode_outcome(parts$y, parts$name, nrow(x))
  list(
    x = x,
    y = outcome$y,
    layout = layout,
    outcome = outcome$outcome,
    intercept = parts$intercept
  )
}

# A numeric matrix or a data frame, from anything that can stand for one.
as_predictors <- function(x, arg) {
  if (is.data.frame(x)) {
    return(x)
  }
  if (inherits(x, "Matrix")) {
    require_doubles(prod(dim(x)), "A sparse matrix is fitted as a dense one: use fewer columns.")
    x <- as.matrix(x)
  }
  if (inherits(x, "POSIXlt")) {
    x <- as.POSIXct(x)
  }
  if (is.null(x) || !is.atomic(x) || length(dim(x)) > 2) {
    abort("data", "{.arg {arg}} must be a matrix, data frame or vector, not {describe_value(x)}.")
  }
  if (!is.matrix(x)) {
    return(unnamed_frame(list(x)))
  }
  if (is.numeric(x) || is.logical(x)) x else matrix_to_frame(x)
}

unnamed_frame <- function(columns) {
  structure(columns, class = "data.frame", row.names = .set_row_names(NROW(columns[[1]])))
}

matrix_to_frame <- function(x) {
  stats::setNames(unnamed_frame(lapply(seq_len(ncol(x)), function(j) x[, j])), colnames(x))
}

# The intercept of a fit whose formula may have spoken too.
settle_intercept <- function(data, intercept, given) {
  intercept <- check_flag(intercept)
  if (!isFALSE(data$intercept)) {
    return(intercept)
  }
  if (given && intercept) {
    abort("argument", "The formula removes the intercept, but {.arg intercept} is `TRUE`.")
  }
  FALSE
}
