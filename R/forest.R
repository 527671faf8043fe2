#' Random forests that interpolate
#'
#' Breiman's forest, and the forests of the theory, on one tree builder. By default there is no
#' bootstrap and leaves hold one row, so the forest passes through every training point.
#'
#' With \eqn{S_t} and \eqn{N_t} the sum and the number of the outcomes in a query's leaf of tree t,
#' the prediction is the mean of \eqn{S_t / N_t}; for `aggregate = "kernel"`, \eqn{\sum_t S_t /
#' \sum_t N_t}.
#'
#' @section Split rules:
#' * `"cart"`: the exact cut that most lowers the squared error (for classes, the Gini impurity),
#'   among `mtry` features drawn from those that vary in the node. A node whose outcomes agree is a
#'   leaf.
#' * `"median"`: a cut at the median of a random feature that varies, until the rows coincide.
#' * `"centered"`: a cut through the middle of the cell along a random feature, `depth` times over,
#'   whatever the data. Some leaves are empty.
#' * `"adaptive"`: the same, along a feature that separates the rows if there is one, until each
#'   leaf has at most one distinct row.
#'
#' A factor is one variable. Its levels are ordered once, by their mean outcome (for several outputs
#' or classes, along the first principal component of those means).
#'
#' @section The infinite forest:
#' `trees = Inf` gives the exact mean over all the trees of any rule but `"cart"`, by enumerating
#' the leaves that can hold a query. It is refused if they number more than about a million
#' (centered), 200,000 (adaptive) or two million (median). The centered forest with `aggregate =
#' "kernel"` has no limit.
#'
#' @section Paths and plots:
#' `predict()` and the other methods take `trees =` and, for `"cart"`, `max_leaves =`, and give
#' exactly the forest that smaller values would have grown. `autoplot()` also has the types
#' `"importance"` and, with two predictors, `"partition"` (of the tree `tree =`) and `"zone"` (see
#' [interpolation_volume()]).
#'
#' @section Beside ranger:
#' `trees` is its `num.trees`, and `min_leaf_size` its `min.bucket`. Its defaults for regression are
#' `bootstrap = TRUE` and `mtry = floor(sqrt(d))`, and it leaves a node of five rows whole. Here
#' case weights enter the sums of squares and the leaf means; there they change the sampling.
#'
#' @inheritParams fit_linear
#' @param split A string: the split rule.
#' @param trees A whole number, or `Inf`.
#' @param aggregate A string: how the leaves that hold a query are averaged. `"nonempty"` passes
#'   over the empty ones (the wiser CRF, and AdaCRF), `"all"` counts them as `empty` (the CRF), and
#'   `"kernel"` weighs each by its number of rows (KeRF).
#' @param mtry A whole number, for `"cart"`. By default a third of the features for numbers, and
#'   their square root for classes.
#' @param depth A whole number: the most cuts above a leaf. There is no limit by default, except for
#'   `"centered"`, where it is `floor(log2(n))` and at most 128.
#' @param max_leaves A whole number, for `"cart"`. The tree then grows best first.
#' @param min_leaf_size A whole number of distinct training rows, for `"cart"` and `"median"`.
#' @param bootstrap `TRUE` or `FALSE`: whether each tree draws its rows with replacement.
#' @param domain The box that the midpoint rules halve, and in which volumes are measured: two
#'   numbers, or a matrix with two rows and a column for each feature. By default the range of the
#'   training data. Queries outside it are moved to its edge.
#' @param empty `"mean"` or a number: what is predicted in place of an empty leaf.
#' @param sample_fraction A number up to 1: the rows drawn for each tree, as a share of all.
#' @param weights `NULL`, or a number of at least 0 for each row.
#' @return A fit, for [predict()][predict.interpolearn_fit] (with `type = "prob"` for classes), the
#'   methods listed in [fit_linear()], [out_of_bag()], [variable_importance()], [tree_predictions()]
#'   and [interpolation_volume()].
#' @examples
#' fit <- fit_forest(Species ~ ., iris, trees = 100)
#' predict(fit, iris[c(1, 71), ], type = "prob")
#' variable_importance(fit)
#'
#' data <- simulate(problem_regression(n = 30, d = 2))
#' autoplot(fit_forest(data$x, data$y, "adaptive", trees = Inf), type = "zone")
#' @export
fit_forest <- function(
  x,
  y,
  split = c("cart", "median", "centered", "adaptive"),
  trees = 500,
  aggregate = c("nonempty", "all", "kernel"),
  mtry = NULL,
  depth = NULL,
  max_leaves = NULL,
  min_leaf_size = 1,
  bootstrap = FALSE,
  domain = NULL,
  empty = "mean",
  sample_fraction = 1,
  weights = NULL,
  ...,
  threads = NULL
) {
  data <- training_data(x, y, ..., .for = "fit_forest", .coded = TRUE)
  split <- check_choice(split, c("cart", "median", "centered", "adaptive"))
  settings <- c(
    list(
      split = split,
      size = check_limit(trees),
      empty = check_empty(empty),
      aggregate = check_choice(aggregate, c("nonempty", "all", "kernel")),
      bootstrap = check_flag(bootstrap),
      sample_fraction = check_number(sample_fraction, 0, 1, above = TRUE),
      weights = check_weights(weights, nrow(data$x))
    ),
    tree_limits(data, split, mtry, depth, max_leaves, min_leaf_size)
  )
  data <- order_levels(data, settings$weights)
  fit <- new_fit(
    c("interpolearn_forest", "interpolearn_trees", "interpolearn_averaging"),
    data,
    list(
      settings = settings,
      domain = check_domain(domain, data),
      key = draw_key(),
      trees = list(),
      gains = numeric()
    )
  )
  fit$fallback <- empty_prediction(fit, settings$empty)
  job <- new_job(threads, "Growing trees", settings$size)
  if (is_infinite(fit)) {
    check_enumerable(fit)
  } else {
    fit[c("trees", "gains")] <- cpp_forest_grow(forest_model(fit), job)
  }
  fit
}

class(fit_forest) <- c("interpolearn_learner_forest", "interpolearn_learner", "function")

is_infinite <- function(fit) is.infinite(fit$settings$size)

halves_cells <- function(fit) fit$settings$split %in% c("centered", "adaptive")

is_resampled <- function(fit) fit$settings$bootstrap || fit$settings$sample_fraction < 1

#' @export
fit_parts.interpolearn_forest <- function(fit) {
  c(
    settings = "list",
    domain = "double",
    key = "double",
    trees = "list",
    gains = "double",
    fallback = "double"
  )
}

#' @export
fit_title.interpolearn_forest <- function(fit) {
  settings <- fit$settings
  kind <- c(
    cart = "Breiman",
    median = "Median",
    centered = "Centered",
    adaptive = "Adaptive centered"
  )
  paste0(
    kind[[settings$split]],
    " forest of ",
    if (is_infinite(fit)) "infinitely many trees" else cli::pluralize("{settings$size} tree{?s}"),
    if (is.finite(settings$depth)) paste(", depth", settings$depth),
    if (is.finite(settings$max_leaves)) sprintf(", at most %d leaves", settings$max_leaves),
    c(nonempty = "", all = ", empty leaves included", kernel = ", by kernel")[[settings$aggregate]]
  )
}

# Rows in the coordinates that the trees cut: the unit cube, for the midpoint rules.
tree_coordinates <- function(fit, x) if (halves_cells(fit)) to_unit_cube(x, fit$domain) else x

to_unit_cube <- function(x, domain) {
  check_intact(identical(dim(domain), c(2L, ncol(x))))
  cpp_to_unit_cube(x, domain, new_job(1))
}

# A fit as the core reads it. A finite forest predicts without the training `rows`.
forest_model <- function(fit, trees = fit$trees, rows = TRUE) {
  model <- fit$settings
  if (is.infinite(model$max_leaves)) {
    model$max_leaves <- 0
  }
  c(
    model,
    list(
      x = if (rows) tree_coordinates(fit, fit$x) else fit$x,
      y = fit$y,
      classes = is_classification(fit),
      key = fit$key,
      fallback = fit$fallback,
      boosted = FALSE,
      trees = trees
    )
  )
}

forest_places <- function(fit, trees = NULL, max_leaves = NULL) {
  if (!is.null(max_leaves) && fit$settings$split != "cart") {
    abort("argument", '{.arg max_leaves} is for {.code split = "cart"}.')
  }
  places <- path_places(
    list(trees = trees, max_leaves = max_leaves),
    list(trees = fit$settings$size, max_leaves = fit$settings$max_leaves)
  )
  if (is_infinite(fit) && any(is.finite(places$trees))) {
    abort(
      "argument",
      "An infinite forest holds no trees: fit one with a finite number of {.arg trees}."
    )
  }
  check_intact(length(fit$trees) == if (is_infinite(fit)) 0 else fit$settings$size)
  places
}

# The first `count` trees, cut back to `max_leaves`.
trees_at <- function(fit, count, max_leaves, job) {
  trees <- if (count < length(fit$trees)) fit$trees[seq_len(count)] else fit$trees
  if (max_leaves == fit$settings$max_leaves) {
    return(trees)
  }
  cpp_forest_prune(forest_model(fit, trees), min(max_leaves, nrow(fit$x)), job)$trees
}

# The model at one place on the path.
forest_model_at <- function(fit, trees = NULL, max_leaves = NULL, ..., job) {
  check_no_dots(...)
  place <- forest_places(fit, trees, max_leaves)
  if (nrow(place) > 1) {
    abort("argument", "Give one value of {.arg trees} and of {.arg max_leaves}.")
  }
  forest_model(fit, trees_at(fit, place$trees, place$max_leaves, job))
}

#' @export
fit_scores.interpolearn_forest <- function(fit, x, trees = NULL, max_leaves = NULL, ..., job) {
  check_no_dots(...)
  places <- forest_places(fit, trees, max_leaves)
  x <- tree_coordinates(fit, x)
  scores <- vector("list", nrow(places))
  for (rows in group_rows(places$max_leaves)) {
    counts <- if (is_infinite(fit)) Inf else ascending(places$trees[rows])
    grown <- trees_at(fit, max(counts), places$max_leaves[rows[1]], job)
    all <- cpp_forest_predict(
      forest_model(fit, grown, is_infinite(fit)),
      x,
      counts[is.finite(counts)],
      job
    )
    blocks <- column_blocks(all, length(counts))
    scores[rows] <- blocks[match(places$trees[rows], counts)]
  }
  bind_places(scores, places)
}

#' @export
smoother_weights.interpolearn_forest <- function(
  fit,
  newdata = NULL,
  ...,
  sparse = NULL,
  threads = NULL
) {
  leaf_sharing(fit, newdata, FALSE, sparse, threads, ...)
}

leaf_sharing <- function(fit, newdata, proximity, sparse, threads, ...) {
  job <- new_job(threads)
  model <- forest_model_at(fit, ..., job = job)
  mean <- if (!proximity && identical(fit$settings$empty, "mean")) mean_weights(fit)
  on_new_rows(fit, newdata, function(x) {
    entries <- cpp_forest_weights(model, tree_coordinates(fit, x), proximity, job)
    weights_matrix(entries, c(nrow(x), nrow(fit$x)), sparse, mean)
  })
}

#' @export
fit_facts.interpolearn_forest <- function(fit) {
  c(
    list(trees = fit$settings$size),
    if (fit$settings$split == "cart") list(mtry = fit$settings$mtry),
    if (!is_infinite(fit)) list(mean_leaves = mean(tree_sizes(fit$trees))),
    if (is_resampled(fit)) list(out_of_bag_error = out_of_bag_error(fit))
  )
}

tree_sizes <- function(trees) vapply(trees, function(tree) length(tree[[1]]) + 1L, 1L)

#' @export
curve_plan.interpolearn_learner_forest <- function(learner, sweep) {
  largest <- function(name) if (is.numeric(sweep$varied[[name]])) stats::setNames(list(max), name)
  list(
    path = c(largest("trees"), largest("max_leaves")),
    apart = "trees",
    theory = forest_theory,
    coarse = names(sweep$settings)
  )
}
