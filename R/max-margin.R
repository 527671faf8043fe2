#' The maximum-margin classifier
#'
#' Minimises \eqn{\|w\|^2 / 2} subject to \eqn{y_i (w'x_i + b) \ge 1}, with a kernel's features in
#' place of x if you wish. The margin is \eqn{1 / \|w\|}. A finite `cost` adds that times the sum of
#' the hinge losses instead of the constraints; it is the `C` of kernlab and the `cost` of e1071,
#' but the predictors are not scaled. The method is an active set, which ends at the exact solution.
#'
#' Of two classes, the second level is the positive one. More go one against the rest. A margin
#' below about a millionth of the data's spread cannot be told from none.
#'
#' `coef()` gives the weights for the linear kernel, and the dual coefficients \eqn{y_i \alpha_i}
#' for another, or with `type = "dual"`. `fit$support` holds the rows of the support vectors, and
#' `summary()` the margin and the duality gap relative to the objective: the worst of each, if there
#' are several classifiers.
#'
#' @inheritParams fit_kernel
#' @param y Classes: a factor, text, logical values, or two different numbers. With a formula, the
#'   data frame.
#' @param cost A number above 0; `Inf` for the hard margin.
#' @return A fit, for [predict()][predict.interpolearn_fit], `coef()`, `summary()` and `autoplot()`.
#' @examples
#' flowers <- droplevels(iris[1:100, ])
#' fit <- fit_max_margin(Species ~ Sepal.Length + Sepal.Width, flowers)
#' summary(fit)
#' autoplot(fit)
#' @export
fit_max_margin <- function(
  x,
  y,
  kernel = kernel_linear(),
  intercept = TRUE,
  cost = Inf,
  ...,
  threads = NULL
) {
  data <- as_classes(training_data(x, y, ..., .for = "fit_max_margin"))
  settings <- list(
    intercept = settle_intercept(data, intercept, !missing(intercept)),
    cost = check_number(cost, 0, above = TRUE, infinite = TRUE)
  )
  job <- new_job(threads, "Fitting")
  kernel <- settle_kernel(set_bandwidth(as_kernel(kernel), NULL, character()), data, job)
  linear <- kernel$name == "linear"
  centre <- if (linear) training_centre(data$x, settings$intercept, job) else numeric()
  fit <- new_fit(
    c("interpolearn_max_margin", "interpolearn_signed"),
    data,
    list(settings = settings, kernel = kernel, centre = centre)
  )
  fit$model <- cpp_max_margin(
    core_kernel(fit),
    fit$x,
    centre,
    signed_targets(fit),
    settings$cost,
    settings$intercept,
    job
  )
  check_separated(fit, job)
  fit$support <- which(rowSums(fit$model$dual != 0) > 0)
  fit
}

class(fit_max_margin) <- c("interpolearn_learner_max_margin", "interpolearn_learner", "function")

# Separability does not depend on the predictors' units, though rounding does.
separates_when_scaled <- function(fit, job) {
  x <- sweep(fit$x, 2, fit$centre)
  x <- sweep(x, 2, pmax(apply(abs(x), 2, max), 1e-300), "/")
  model <- cpp_max_margin(
    core_kernel(fit),
    x,
    0 * fit$centre,
    signed_targets(fit),
    Inf,
    fit$settings$intercept,
    job
  )
  all(model$separable == 1)
}

check_separated <- function(fit, job) {
  failed <- output_names(fit)[positive_classes(fit)][fit$model$separable == 0]
  if (length(failed) > 0 && is.finite(fit$settings$cost)) {
    abort(
      "data",
      "{.arg cost} is too large for data of this size: lower it, or rescale the predictors."
    )
  }
  if (length(failed) > 0 && length(fit$centre) > 0 && separates_when_scaled(fit, job)) {
    abort(
      "data",
      c(
        "The classes are separable, but their margin is lost in rounding beside the largest predictor.",
        i = "Bring the predictors to a common scale."
      )
    )
  }
  if (length(failed) > 0) {
    abort(
      "inseparable",
      c(
        "No hyperplane separates {.val {failed}} from the other rows, to within rounding.",
        i = "Allow errors with a finite {.arg cost}, such as {.code cost = 1}, or use another {.arg kernel}."
      )
    )
  }
}

#' @export
fit_scores.interpolearn_max_margin <- function(fit, x, ..., job) {
  check_no_dots(...)
  model <- fit$model
  scores <- if (length(fit$centre) > 0) {
    cpp_centred_product(x, fit$centre, model$weights, job)
  } else {
    rows <- fit$kernel$type == "precomputed" | rowSums(model$dual != 0) > 0
    cpp_kernel_times(
      core_kernel(fit),
      fit$x[rows, , drop = FALSE],
      x,
      model$dual[rows, , drop = FALSE],
      job
    )
  }
  spread_over_classes(scores + rep(model$levels, each = nrow(x)), fit)
}

#' @export
coef.interpolearn_max_margin <- function(object, type = NULL, ...) {
  check_no_dots(...)
  check_fit(object)
  model <- object$model
  linear <- length(object$centre) > 0
  types <- c(if (linear) "weights", "dual")
  if (check_choice(type %||% types, types, "type") == "weights") {
    return(centred_coefficients(object, model$weights, model$levels))
  }
  levels <- model$levels - if (linear) colSums(model$weights * object$centre) else 0
  rows <- seq_len(nrow(object$x))
  centred_coefficients(object, model$dual, levels, paste0("row", rows), 0 * rows)
}

#' @export
fit_parts.interpolearn_max_margin <- function(fit) {
  c(settings = "list", kernel = "list", centre = "double", model = "list")
}

#' @export
fit_title.interpolearn_max_margin <- function(fit) {
  cost <- fit$settings$cost
  paste0(
    if (is.finite(cost)) sprintf("Soft margin at cost %g, ", cost) else "Hard margin, ",
    format(fit$kernel)
  )
}

#' @export
fit_norm.interpolearn_max_margin <- function(fit, ...) sqrt(max(0, sum(fit$model$squared_norms)))

#' @export
fit_facts.interpolearn_max_margin <- function(fit) {
  list(
    margin = 1 / sqrt(max(0, fit$model$squared_norms)),
    support_vectors = length(fit$support),
    duality_gap = max(fit$model$gaps)
  )
}

#' @export
fit_plots.interpolearn_max_margin <- function(fit) {
  if (has_surface(fit) && ncol(fit$x) == 2) list(surface = plot_margin) else surface_plot(fit)
}

plot_margin <- function(fit, ...) {
  grid <- expand.grid(u = axis_grid(fit$x[, 1], 100), v = axis_grid(fit$x[, 2], 100))
  scores <- scores_on_grid(fit, as.matrix(grid), ...)
  contours <- lapply(positive_classes(fit), function(k) {
    lines <- function(breaks, ...) {
      if (!any(breaks > min(scores[, k]) & breaks < max(scores[, k]))) {
        return(NULL)
      }
      ggplot2::geom_contour(
        ggplot2::aes(.data$u, .data$v, z = .data$z),
        cbind(grid, z = scores[, k]),
        breaks = breaks,
        colour = "grey20",
        inherit.aes = FALSE,
        ...
      )
    }
    list(lines(0), lines(c(-1, 1), linetype = "dashed", linewidth = 0.3))
  })
  support <- data.frame(u = fit$x[fit$support, 1], v = fit$x[fit$support, 2])
  plot_plane(fit, ...) +
    contours +
    ggplot2::geom_point(
      ggplot2::aes(.data$u, .data$v),
      support,
      shape = 1,
      size = 4,
      inherit.aes = FALSE
    ) +
    ggplot2::labs(caption = "Dashed: the margins. Circled: the support vectors.")
}
