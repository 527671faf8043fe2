check_forest <- function(fit, finite = TRUE) {
  check_fit(fit)
  if (!inherits(fit, "interpolearn_forest")) {
    abort("unsupported", "This needs a fit from {.fn fit_forest}.")
  }
  if (finite && is_infinite(fit)) {
    abort(
      "unsupported",
      "An infinite forest holds no trees: use {.fn smoother_weights}, or finitely many {.arg trees}."
    )
  }
}

#' Look inside a forest
#'
#' * `tree_predictions()`: what each tree predicts; `NA` in an empty leaf.
#' * `leaf_depths()` and `leaf_counts()`: the number of cuts above a query's leaf in each tree, and
#'   the number of training rows in it, whether that tree drew them or not.
#' * `proximities()`: the share of the trees in which a query and a training row have the same leaf.
#' * `tree_shapes()`: the numbers of `leaves` and of `empty` ones in each tree, and its `depth`.
#'
#' @param fit A finite forest, from [fit_forest()].
#' @inheritParams predict.interpolearn_fit
#' @param sparse `TRUE` for a sparse `Matrix`, `FALSE` for a plain one, or `NULL` to go by size.
#' @return A matrix with a row for each query, and a column for each tree (or training row). For
#'   classes or several outputs, `tree_predictions()` has a third dimension. `tree_shapes()` gives a
#'   data frame.
#' @examples
#' fit <- fit_forest(mpg ~ ., mtcars, trees = 5)
#' tree_predictions(fit, transform(mtcars[1:2, ], wt = 4))
#' leaf_depths(fit, mtcars[1:2, ])
#' tree_shapes(fit)
#' @export
tree_predictions <- function(fit, newdata = NULL, ..., threads = NULL) {
  check_forest(fit)
  job <- new_job(threads)
  model <- forest_model_at(fit, ..., job = job)
  model$fallback[] <- NA_real_
  on_new_rows(fit, newdata, function(x) {
    x <- tree_coordinates(fit, x)
    require_doubles(3 * nrow(x) * length(model$trees) * ncol(fit$y), "Use fewer rows or `trees`.")
    each <- lapply(model$trees, function(tree) {
      cpp_forest_predict(replace(model, "trees", list(list(tree))), x, 1L, job)
    })
    values <- aperm(array(unlist(each), c(nrow(x), ncol(fit$y), length(each))), c(1, 3, 2))
    if (is.null(output_names(fit))) {
      matrix(values, nrow(x), length(each))
    } else {
      `dimnames<-`(values, list(NULL, NULL, output_names(fit)))
    }
  })
}

locate_leaves <- function(fit, model, x, job) {
  require_doubles(2 * nrow(x) * length(model$trees), "Use fewer rows or `trees`.")
  cpp_forest_leaves(model, tree_coordinates(fit, x), job)
}

#' @rdname tree_predictions
#' @export
leaf_depths <- function(fit, newdata = NULL, ..., threads = NULL) {
  check_forest(fit)
  job <- new_job(threads)
  model <- forest_model_at(fit, ..., job = job)
  on_new_rows(fit, newdata, function(x) locate_leaves(fit, model, x, job)$depths)
}

#' @rdname tree_predictions
#' @export
leaf_counts <- function(fit, newdata = NULL, ..., threads = NULL) {
  check_forest(fit)
  job <- new_job(threads)
  model <- forest_model_at(fit, ..., job = job)
  training <- locate_leaves(fit, model, fit$x, job)$slots + 1L
  on_new_rows(fit, newdata, function(x) {
    counts <- locate_leaves(fit, model, x, job)$slots + 1L
    for (t in seq_len(ncol(counts))) {
      counts[, t] <- tabulate(training[, t], max(1L, counts[, t]))[counts[, t]]
    }
    counts
  })
}

#' @rdname tree_predictions
#' @export
proximities <- function(fit, newdata = NULL, ..., sparse = NULL, threads = NULL) {
  check_forest(fit)
  leaf_sharing(fit, newdata, TRUE, sparse, threads, ...)
}

#' @rdname tree_predictions
#' @export
tree_shapes <- function(fit, ..., threads = NULL) {
  check_forest(fit)
  job <- new_job(threads)
  model <- forest_model_at(fit, ..., job = job)
  # A split is made only where there are rows, so the deepest leaf has some.
  data.frame(
    tree = seq_along(model$trees),
    leaves = tree_sizes(model$trees),
    empty = vapply(model$trees, function(tree) sum(tree[[2]] == -1L), 1L),
    depth = apply(locate_leaves(fit, model, fit$x, job)$depths, 2, max)
  )
}

#' Out-of-bag predictions
#'
#' Each training row is predicted by the trees that did not draw it, so the forest needs
#' `bootstrap = TRUE` or `sample_fraction < 1`. A row that every tree drew gets `NA`.
#'
#' @inheritParams tree_predictions
#' @inheritParams predict.interpolearn_fit
#' @return `out_of_bag()` gives predictions, as `predict()` does. `out_of_bag_error()` gives their
#'   mean squared error, or for classes their error rate.
#' @examples
#' out_of_bag_error(fit_forest(Species ~ ., iris, trees = 100, bootstrap = TRUE))
#' @export
out_of_bag <- function(fit, type = c("response", "score", "prob"), ..., threads = NULL) {
  check_forest(fit)
  type <- check_choice(type, c("response", "score", "prob"))
  if (type == "prob") {
    check_has_probabilities(fit)
  }
  check_resampled(fit)
  job <- new_job(threads)
  scores <- cpp_forest_out_of_bag(forest_model_at(fit, ..., job = job), job)
  scores[is.nan(scores)] <- NA
  shape_predictions(scores, fit, type)
}

#' @rdname out_of_bag
#' @export
out_of_bag_error <- function(fit, ..., threads = NULL) {
  predictions <- out_of_bag(fit, "response", ..., threads = threads)
  losses <- if (is.factor(predictions)) {
    predictions != training_outcome(fit)
  } else {
    rowSums((fit$y - predictions)^2)
  }
  stats::weighted.mean(losses, mean_weights(fit), na.rm = TRUE)
}

check_resampled <- function(fit, or = NULL) {
  if (!is_resampled(fit)) {
    abort(
      "unsupported",
      c(
        "No row is out of bag: every tree was grown on all of them.",
        i = "Fit with {.code bootstrap = TRUE} or {.code sample_fraction < 1}.",
        i = or
      )
    )
  }
}

#' @export
coef.interpolearn_trees <- function(object, ...) {
  abort("unsupported", "Trees have no coefficients: see {.fn variable_importance}.")
}

#' @export
tidy.interpolearn_trees <- function(x, ...) {
  check_fit(x)
  if (x$settings$split == "cart" || ...length() > 0) {
    return(term_table(variable_importance(x, ...)))
  }
  term_table(c(trees = x$settings$size, depth = x$settings$depth))
}

#' @export
loo_residuals.interpolearn_trees <- function(fit, ...) {
  abort(
    "unsupported",
    c(
      "Trees have no exact leave-one-out.",
      i = "Use {.fn out_of_bag} on a forest with {.code bootstrap = TRUE}, or {.fn risk_curve}."
    )
  )
}
