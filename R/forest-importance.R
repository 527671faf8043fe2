#' The importance of each predictor
#'
#' `"impurity"` is the fall in the sum of squares at a predictor's splits, per training row and tree
#' (for a boosted model, summed over its rounds). `"permutation"` is the rise in a tree's mean
#' squared error when the predictor is shuffled, averaged over the trees of a forest: on each tree's
#' out-of-bag rows, or on `newdata`.
#'
#' @param fit A fit from [fit_forest()] or [fit_boost()].
#' @param type A string.
#' @param newdata,y Held-out rows and their outcome, for `"permutation"`. `y` may be left out if
#'   `newdata` has the outcome's column.
#' @inheritParams predict.interpolearn_fit
#' @return A named numeric vector.
#' @examples
#' fit <- fit_forest(mpg ~ ., mtcars, trees = 100, bootstrap = TRUE)
#' sort(variable_importance(fit, "permutation"))
#' @export
variable_importance <- function(
  fit,
  type = c("impurity", "permutation"),
  newdata = NULL,
  y = NULL,
  threads = NULL
) {
  check_fit(fit)
  if (check_choice(type, c("impurity", "permutation")) == "permutation") {
    importance <- permutation_importance(fit, newdata, y, new_job(threads))
  } else if (!inherits(fit, "interpolearn_trees") || fit$settings$split != "cart") {
    abort(
      "unsupported",
      'Only trees with {.code split = "cart"} lower an impurity: use {.code type = "permutation"}.'
    )
  } else if (!is.null(newdata) || !is.null(y)) {
    abort("argument", '{.arg newdata} and {.arg y} are for {.code type = "permutation"}.')
  } else {
    weights <- fit$settings$weights
    mass <- fit$settings$sample_fraction * if (length(weights) > 0) sum(weights) else nrow(fit$x)
    importance <- fit$gains / mass / (fit$settings[["ensembles"]] %||% length(fit$trees))
  }
  stats::setNames(importance, design_names(fit$layout))
}

permutation_importance <- function(fit, newdata, y, job) {
  check_forest(fit)
  model <- forest_model_at(fit, job = job)
  if (is.null(newdata)) {
    check_resampled(fit, "Or give held-out rows as {.arg newdata}.")
    return(cpp_forest_importance(model, model$x, fit$y, TRUE, draw_key(), job))
  }
  x <- encode_new(newdata, fit$layout)
  if (anyNA(x)) {
    abort("data", "{.arg newdata} has missing values, first in row {which(is.na(rowSums(x)))[1]}.")
  }
  columns <- fit$outcome$outputs %||% fit$outcome$name
  if (is.null(y) && is.data.frame(newdata) && all(columns %in% names(newdata))) {
    y <- as.data.frame(newdata)[columns]
  }
  if (is.null(y)) {
    abort("argument", "Give the outcome of {.arg newdata} as {.arg y}.")
  }
  y <- encode_outcome(y, "y", nrow(x))
  if (is_classification(fit) && is_classification(y)) {
    y$y <- indicators(match_levels(training_outcome(y), fit$outcome$levels, "y"), ncol(fit$y))
  }
  if (is_classification(fit) != is_classification(y) || ncol(y$y) != ncol(fit$y)) {
    abort("data", "{.arg y} must be of the same kind as the training outcome.")
  }
  cpp_forest_importance(model, tree_coordinates(fit, x), y$y, FALSE, draw_key(), job)
}
