#' Engines for tidymodels
#'
#' `set_engine("interpolearn")` works for the models below, whichever of parsnip and this package is
#' loaded first. An argument that is left out has the estimator's own default, which interpolates.
#'
#' | Model | Estimator | Its arguments, and the estimator's names for them |
#' |---|---|---|
#' | `linear_reg()` | [fit_linear()] | **`penalty`** (`lambda`) |
#' | [kernel_reg()] | [fit_kernel()] | **`penalty`** (`lambda`), `bandwidth` |
#' | `rand_forest()` | [fit_forest()] | **`trees`**, `mtry`, `min_n` (`min_leaf_size`) |
#' | `boost_tree()` | [fit_boost()] | **`trees`** (`rounds`), `learn_rate` (`shrinkage`), |
#' | | | `tree_depth` (`depth`), `mtry`, `min_n` (`min_leaf_size`) |
#' | `nearest_neighbor()` | [fit_knn()] | **`neighbors`** (`k`), `weight_func`: `"rectangular"` or `"inv"` |
#' | `svm_linear()` | [fit_max_margin()] | `cost` |
#' | `mlp()` | [fit_network()] | **`epochs`** (`iterations`), `hidden_units` (`width`), |
#' | | | `learn_rate` (`step`), `activation` |
#'
#' All can be tuned. One fit serves every value of an argument in bold, through `multi_predict()`.
#'
#' Give any other argument of the estimator to `set_engine()`, such as `lambda = "loo"` or
#' `bootstrap = TRUE`. A main argument that the estimator lacks, such as `mixture` or `dropout`, is
#' an error unless its value changes nothing. Forests take case weights.
#'
#' Predictors are never rescaled, whereas glmnet, kknn and kernlab do that by default: add
#' `recipes::step_normalize()` where scales differ. Factors need no dummy variables. `svm_linear()`
#' is for classes, and gives no probabilities. Those of `boost_tree()` are its scores, cut off at
#' zero and divided by their sum.
#'
#' @param formula,data A formula and a data frame.
#' @param ... The arguments of the model and the engine.
#' @param model A string: the kind of model.
#' @return `engine_fit()`, which parsnip calls, gives the estimator's fit.
#' @examplesIf rlang::is_installed("parsnip")
#' forest <- parsnip::rand_forest("regression", "interpolearn", trees = 50)
#' fit <- parsnip::fit(forest, mpg ~ ., mtcars[-1, ])
#' parsnip::multi_predict(fit, mtcars[1, ], trees = c(1, 50))$.pred
#' @name interpolearn-engines
NULL

both_modes <- c("regression", "classification")

# For each model: the estimator's name for each of its `arguments`; those that it lacks, with the
# `neutral` value that may still be given; the argument along which a fit of this `class` has a
# `path`; and the `dials` whose function or range is not the usual one.
engine_models <- list(
  linear_reg = list(
    estimator = "fit_linear",
    modes = "regression",
    arguments = c(penalty = "lambda"),
    neutral = list(mixture = 0),
    path = "penalty",
    class = "interpolearn_linear",
    dials = list(penalty = list(range = c(-10, 2)))
  ),
  kernel_reg = list(
    estimator = "fit_kernel",
    modes = "regression",
    arguments = c(penalty = "lambda", bandwidth = "bandwidth"),
    path = "penalty",
    class = "interpolearn_kernel_fit",
    dials = list(bandwidth = list(pkg = "interpolearn", fun = "dial_bandwidth"))
  ),
  rand_forest = list(
    estimator = "fit_forest",
    modes = both_modes,
    arguments = c(mtry = "mtry", trees = "trees", min_n = "min_leaf_size"),
    path = "trees",
    class = "interpolearn_forest",
    dials = list(min_n = list(range = c(1L, 20L)))
  ),
  boost_tree = list(
    estimator = "fit_boost",
    modes = both_modes,
    arguments = c(
      mtry = "mtry",
      trees = "rounds",
      min_n = "min_leaf_size",
      tree_depth = "depth",
      learn_rate = "shrinkage"
    ),
    neutral = list(loss_reduction = 0, sample_size = 1, stop_iter = Inf),
    path = "trees",
    class = "interpolearn_boost",
    dials = list(min_n = list(range = c(1L, 20L)), learn_rate = list(range = c(-3, 0)))
  ),
  nearest_neighbor = list(
    estimator = "fit_knn",
    modes = both_modes,
    arguments = c(neighbors = "k", weight_func = "weights"),
    neutral = list(dist_power = 2),
    path = "neighbors",
    class = "interpolearn_knn",
    dials = list(weight_func = list(values = c("rectangular", "inv")))
  ),
  svm_linear = list(
    estimator = "fit_max_margin",
    modes = "classification",
    arguments = c(cost = "cost"),
    neutral = list(margin = NULL)
  ),
  mlp = list(
    estimator = "fit_network",
    modes = both_modes,
    arguments = c(
      hidden_units = "width",
      epochs = "iterations",
      activation = "activation",
      learn_rate = "step"
    ),
    neutral = list(penalty = 0, dropout = 0),
    path = "epochs",
    class = "interpolearn_network",
    dials = list(
      hidden_units = list(range = c(8L, 512L)),
      learn_rate = list(range = c(-3, -0.5)),
      activation = list(values = c("relu", "leaky_relu", "tanh"))
    )
  )
)

# parsnip's own name for an argument, marked so that it cannot clash with one of the estimator's.
main_argument <- function(name) sprintf(".%s", name)

#' @rdname interpolearn-engines
#' @export
engine_fit <- function(formula, data, ..., model) {
  engine <- engine_models[[check_choice(model, names(engine_models))]]
  given <- Filter(Negate(is.null), list(...))
  for (name in names(engine$neutral)) {
    check_neutral(given[[main_argument(name)]], engine$neutral[[name]], name)
    given[[main_argument(name)]] <- NULL
  }
  main <- match(names(given), main_argument(names(engine$arguments)))
  names(given)[!is.na(main)] <- engine$arguments[main[!is.na(main)]]
  twice <- names(given)[duplicated(names(given))]
  if (length(twice) > 0) {
    abort("argument", "{.arg {twice}} is set by the model and by {.fn set_engine}: give it once.")
  }
  trees <- model %in% c("rand_forest", "boost_tree")
  given$x <- structure(training_data(formula, data, .coded = trees), class = "interpolearn_encoded")
  call_estimator(engine$estimator, follow_parsnip(given, model))
}

check_neutral <- function(value, neutral, name) {
  if (!is.null(value) && !isTRUE(value == neutral)) {
    abort("argument", "The interpolearn engine has no {.arg {name}}: leave it out.")
  }
}

# Where parsnip's meaning of an argument is not quite the estimator's.
follow_parsnip <- function(given, model) {
  if (!is.null(given[["mtry"]])) {
    given$mtry <- parsnip::min_cols(check_count(given$mtry, arg = "mtry"), given$x$x)
  }
  if (model == "boost_tree" && !is.null(given[["depth"]])) {
    given$max_leaves <- given[["max_leaves"]] %||% Inf
  }
  if (model == "nearest_neighbor" && !is.null(given[["weights"]])) {
    inverse <- check_choice(given$weights, c("rectangular", "inv"), "weight_func") == "inv"
    given$weights <- if (inverse) "singular" else "uniform"
    given$exponent <- given[["exponent"]] %||% if (inverse) 1
  }
  given
}
