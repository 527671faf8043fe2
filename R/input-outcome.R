# The outcome as a matrix `y` (indicators, for classes), and an `outcome` that describes it:
# its `name`, and the `levels` of a factor or the names of several `outputs`.
encode_outcome <- function(y, name, rows) {
  if (is.data.frame(y) && ncol(y) == 1) {
    name <- names(y)
    y <- y[[1]]
  }
  if (is.null(y) || !(is.atomic(y) || is.data.frame(y))) {
    abort("data", "The outcome {.val {name}} must be numbers or a factor, not {describe_value(y)}.")
  }
  if (NROW(y) != rows) {
    abort(
      "data",
      "The outcome {.val {name}} has {NROW(y)} row{?s}, but the predictors have {rows}."
    )
  }
  if (NCOL(y) == 1 && (is.factor(y) || is.character(y) || is.logical(y))) {
    encode_classes(y, name)
  } else {
    encode_outputs(y, name)
  }
}

encode_classes <- function(y, name) {
  if (anyNA(y)) {
    abort_nonfinite(name, which(is.na(y))[1], NA)
  }
  levels <- if (is.logical(y)) c("FALSE", "TRUE") else occurring_levels(y, name)
  if (is.factor(y)) {
    levels <- levels(y)
  }
  require_doubles(length(y) * as.double(length(levels)), "The outcome has too many classes.")
  codes <- if (is.factor(y)) as.integer(y) else match(as.character(y), levels)
  list(
    y = indicators(codes, length(levels)),
    outcome = list(name = name, levels = levels, ordered = is.ordered(y))
  )
}

encode_outputs <- function(y, name) {
  outputs <- if (NCOL(y) > 1) colnames_of(y) %||% paste0("y", seq_len(ncol(y)))
  if (NCOL(y) == 0 || length(dim(y)) > 2) {
    abort("data", "The outcome must be a vector or a matrix.")
  }
  parts <- if (is.data.frame(y)) {
    y
  } else if (!is.numeric(y)) {
    stats::setNames(list(y), name)
  }
  for (j in seq_along(parts)) {
    if (is.numeric(parts[[j]])) {
      next
    }
    if (is.character(parts[[j]])) {
      check_not_misread(c(parts[[j]]), names(parts)[j])
    }
    abort(
      "data",
      "The outcome {.val {names(parts)[j]}} must be numeric, not {.cls {class(parts[[j]])}}."
    )
  }
  y <- matrix(as.double(if (is.data.frame(y)) unlist(y) else y), NROW(y))
  check_training_values(y, list(names = outputs %||% name, widths = rep(1L, ncol(y))))
  list(y = y, outcome = list(name = name, outputs = outputs))
}

is_classification <- function(fit) !is.null(fit$outcome$levels)

output_names <- function(fit) {
  outcome <- fit$outcome
  outcome$levels %||% outcome$outputs
}

# A matrix with a column for each output, in the shape of the user's outcome.
shape_outputs <- function(values, fit) {
  if (ncol(values) == 1 && !is_classification(fit)) {
    return(values[, 1])
  }
  if (is.null(colnames(values))) {
    colnames(values) <- output_names(fit)
  }
  values
}

# The column with the highest score in each row, among those `seen` in training.
best_class <- function(scores, seen) {
  seen[max.col(scores[, seen, drop = FALSE], ties.method = "first")]
}

scores_to_classes <- function(scores, fit) {
  structure(
    best_class(scores, which(colSums(fit$y) > 0)),
    levels = fit$outcome$levels,
    class = c(if (fit$outcome$ordered) "ordered", "factor")
  )
}

training_outcome <- function(fit) {
  if (is_classification(fit)) scores_to_classes(fit$y, fit) else shape_outputs(fit$y, fit)
}
