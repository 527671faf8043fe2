#' L2-boosting, and averages of boosted models
#'
#' Each round fits a best-first tree T to the residuals \eqn{y - f}, and sets
#' \eqn{f \leftarrow f + shrinkage\, T}{f <- f + shrinkage T}. There is one
#' model for each output or class. The training error falls to zero only in the limit of many
#' rounds. The defaults are those of the double-descent experiment of Belkin, Hsu, Ma and Mandal.
#'
#' `predict()` and the other methods take `rounds =` and `ensembles =`, and give exactly the model
#' that smaller values would have made. Each output has [smoother_weights()] of its own, so with
#' several, say which as `output =`; [effective_parameters()] averages over them.
#'
#' @section Beside gbm:
#' `rounds` is its `n.trees`, and `max_leaves` its `interaction.depth + 1`. It tries every feature,
#' on half of the rows; here every row is used, and `mtry` features. For classes it has a logistic
#' loss.
#'
#' @inheritParams fit_forest
#' @param rounds A whole number of trees in each model.
#' @param shrinkage A number above 0, up to 1.
#' @param max_leaves A whole number of leaves in each tree, or `Inf`.
#' @param mtry A whole number of features drawn at each split; by default as in [fit_forest()].
#' @param ensembles A whole number of independent models to average.
#' @param intercept `TRUE` to start from the mean, or `FALSE` to start from zero.
#' @param min_leaf_size A whole number of rows.
#' @param depth A whole number: the most cuts above a leaf. By default there is no limit.
#' @return A fit, for [predict()][predict.interpolearn_fit], the methods listed in [fit_linear()],
#'   and [variable_importance()].
#' @examples
#' fit <- fit_boost(mpg ~ ., mtcars, rounds = 50)
#' colMeans(residuals(fit, rounds = c(1, 5, 50))^2)
#' @export
fit_boost <- function(
  x,
  y,
  rounds = 200,
  shrinkage = 0.85,
  max_leaves = 10,
  mtry = NULL,
  ensembles = 1,
  intercept = TRUE,
  min_leaf_size = 1,
  depth = NULL,
  ...,
  threads = NULL
) {
  data <- order_levels(training_data(x, y, ..., .for = "fit_boost", .coded = TRUE))
  settings <- c(
    list(
      split = "cart",
      size = check_count(rounds),
      shrinkage = check_number(shrinkage, 0, 1, above = TRUE),
      ensembles = check_count(ensembles),
      intercept = settle_intercept(data, intercept, !missing(intercept)),
      aggregate = "nonempty",
      bootstrap = FALSE,
      sample_fraction = 1,
      weights = numeric()
    ),
    tree_limits(data, "cart", mtry, depth, max_leaves, min_leaf_size)
  )
  fit <- new_fit(
    c("interpolearn_boost", "interpolearn_trees"),
    data,
    list(settings = settings, key = draw_key())
  )
  fit$start <- empty_prediction(fit, if (settings$intercept) "mean" else 0)
  model <- boost_model(fit, list(), fit$y - rep(fit$start, each = nrow(fit$y)))
  job <- new_job(threads, "Boosting", as.double(rounds) * ensembles * ncol(fit$y))
  fit[c("trees", "gains")] <- cpp_boost(model, settings$ensembles, settings$shrinkage, job)
  fit
}

class(fit_boost) <- c("interpolearn_learner_boost", "interpolearn_learner", "function")

# Each model is a forest of one output, whose leaves hold their own values.
boost_model <- function(fit, trees, y) {
  model <- forest_model(fit, trees, rows = FALSE)
  model[c("y", "classes", "boosted", "fallback")] <- list(y, FALSE, TRUE, numeric(ncol(y)))
  model
}

model_trees <- function(fit, copy, output, rounds) {
  fit$trees[((copy - 1) * ncol(fit$y) + output - 1) * fit$settings$size + seq_len(rounds)]
}

boost_places <- function(fit, rounds, ensembles) {
  own <- list(rounds = fit$settings$size, ensembles = fit$settings$ensembles)
  check_intact(
    length(fit$trees) == prod(unlist(own), ncol(fit$y)) && length(fit$start) == ncol(fit$y)
  )
  path_places(list(rounds = rounds, ensembles = ensembles), own)
}

#' @export
fit_parts.interpolearn_boost <- function(fit) {
  c(settings = "list", key = "double", start = "double", trees = "list", gains = "double")
}

#' @export
fit_title.interpolearn_boost <- function(fit) {
  settings <- fit$settings
  paste0(
    cli::pluralize("L2-boosting, {settings$size} round{?s}"),
    if (settings$ensembles > 1) sprintf(", averaged over %d models", settings$ensembles)
  )
}

#' @export
fit_facts.interpolearn_boost <- function(fit) {
  c(
    list(rounds = fit$settings$size),
    fit$settings[c("ensembles", "shrinkage", "max_leaves", "mtry")]
  )
}

#' @export
fit_scores.interpolearn_boost <- function(fit, x, rounds = NULL, ensembles = NULL, ..., job) {
  check_no_dots(...)
  places <- boost_places(fit, rounds, ensembles)
  model <- boost_model(fit, list(), fit$y[, 1, drop = FALSE])
  counts <- ascending(places$rounds)
  scores <- rep(list(matrix(rep(fit$start, each = nrow(x)), nrow(x), ncol(fit$y))), nrow(places))
  for (output in seq_len(ncol(fit$y))) {
    total <- 0
    for (copy in seq_len(max(places$ensembles))) {
      model$trees <- model_trees(fit, copy, output, max(counts))
      total <- total + cpp_forest_predict(model, x, counts, job)
      for (k in which(places$ensembles == copy)) {
        mean_tree <- total[, match(places$rounds[k], counts)] / copy
        scores[[k]][, output] <- fit$start[output] +
          fit$settings$shrinkage * places$rounds[k] * mean_tree
      }
    }
  }
  bind_places(scores, places)
}

#' @export
smoother_weights.interpolearn_boost <- function(
  fit,
  newdata = NULL,
  rounds = NULL,
  ensembles = NULL,
  ...,
  output = NULL,
  threads = NULL
) {
  check_no_dots(...)
  place <- boost_places(fit, rounds, ensembles)
  if (nrow(place) > 1) {
    abort("argument", "Give one value of {.arg rounds} and of {.arg ensembles}.")
  }
  if (is.null(output) && ncol(fit$y) > 1) {
    abort(
      "argument",
      "Each output of a boosted model has its own weights: choose one as {.arg output}."
    )
  }
  if (is.character(output)) {
    output <- match(check_choice(output, output_names(fit)), output_names(fit))
  }
  output <- check_count(output %||% 1, max = ncol(fit$y), arg = "output")
  job <- new_job(threads)
  on_new_rows(fit, newdata, function(x) {
    total <- 0
    for (copy in seq_len(place$ensembles)) {
      model <- boost_model(
        fit,
        model_trees(fit, copy, output, place$rounds),
        fit$y[, 1, drop = FALSE]
      )
      total <- total +
        cpp_boosted_weights(model, x, fit$settings$shrinkage, fit$settings$intercept, job)
    }
    total / place$ensembles
  })
}

#' @export
effective_parameters.interpolearn_boost <- function(fit, newdata = NULL, ..., output = NULL) {
  outputs <- output %||% seq_len(ncol(fit$y))
  mean(vapply(outputs, function(k) effective_parameters.default(fit, newdata, ..., output = k), 1))
}

#' @export
curve_plan.interpolearn_learner_boost <- function(learner, sweep) {
  list(path = list(rounds = max, ensembles = max))
}
