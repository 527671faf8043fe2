# The predictions of any fit at the rows `x`: for each place on its path, a matrix with a column for
# each output or class of the training outcome `y`.
learner_scores <- function(fit, x, y, places) {
  columns <- if (is.factor(y)) nlevels(y) else NCOL(y)
  scores <- if (inherits(fit, "interpolearn_fit") && identical(fit$outcome$levels, levels(y))) {
    do.call(fit_scores, c(list(fit, encode_new(x, fit$layout)), places, list(job = new_job())))
  } else {
    foreign_scores(foreign_predictions(fit, x), y)
  }
  count <- max(1, lengths(places))
  if (nrow(scores) != nrow(x) || ncol(scores) != columns * count) {
    abort(
      "data",
      "The learner gave {nrow(scores)} x {ncol(scores)} predictions, not {nrow(x)} x {columns}."
    )
  }
  if (!all(is.finite(scores))) {
    abort("data", "The learner gave missing or infinite predictions.")
  }
  lapply(column_blocks(scores, count), function(part) {
    if (inherits(fit, "interpolearn_signed") && is.factor(y)) class_shares(fit, part) else part
  })
}

foreign_predictions <- function(fit, x) {
  if (is.function(fit)) {
    return(fit(x))
  }
  if (is.matrix(x) && is.list(fit) && !is.null(fit[["terms"]])) {
    # A model made from a formula wants a data frame. This one serves `y ~ .` and `y ~ x` alike.
    frame <- data.frame(x)
    frame[setdiff(colnames(x), names(frame))] <- frame[!colnames(x) %in% names(frame)]
    if (is.null(frame[["x"]])) {
      frame$x <- x
    }
    x <- frame
  }
  predictions <- eval(quote(stats::predict(fit, x)), list(fit = fit, x = x), globalenv())
  if (is.list(predictions) && !is.null(predictions[["predictions"]])) {
    predictions[["predictions"]]
  } else {
    predictions
  }
}

foreign_scores <- function(predictions, y) {
  if (is.data.frame(predictions)) {
    predictions <- if (ncol(predictions) == 1) predictions[[1]] else as.matrix(predictions)
  }
  if (is.factor(y) && (is.factor(predictions) || is.character(predictions))) {
    return(indicators(match(as.character(predictions), levels(y)), nlevels(y)))
  }
  if (!is.numeric(predictions)) {
    abort(
      "data",
      "The learner's predictions are {describe_value(predictions)}, not numbers or classes."
    )
  }
  scores <- if (is.matrix(predictions)) predictions else matrix(predictions, NROW(predictions))
  if (is.factor(y)) class_scores(scores, levels(y)) else scores
}

class_scores <- function(scores, levels) {
  named <- match(colnames(scores), levels)
  if (length(named) > 0 && !anyNA(named) && (ncol(scores) > 1 || length(levels) != 2)) {
    return(scores %*% indicators(named, length(levels)))
  }
  if (ncol(scores) != 1 || length(levels) != 2) {
    return(scores)
  }
  if (any(scores < 0 | scores > 1, na.rm = TRUE)) {
    abort(
      "data",
      c(
        "One column of predictions for two classes must be the probability of the second.",
        i = 'Let the learner return {.code \\(x) predict(fit, x, type = "response")}.'
      )
    )
  }
  if (identical(named, 1L)) cbind(scores, 1 - scores) else cbind(1 - scores, scores)
}
