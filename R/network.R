#' A fully connected network
#'
#' In the NTK parametrisation each layer is \eqn{\sigma_w W a / \sqrt{m} + \sigma_b b}{sigma_w W a /
#' sqrt(m) + sigma_b b}, where m counts its inputs a. W and b start as standard normals, and the
#' gradients are taken in them. As the width grows, training becomes kernel regression with
#' [kernel_ntk()].
#'
#' In the mean-field parametrisation there is one hidden layer, and the output is the mean over K
#' units of \eqn{a_k \phi(b_k'x)}. Each b starts uniform on the unit sphere, each a at 1 or -1, and
#' they follow K times the gradient. With an `intercept`, x has a further entry of 1.
#'
#' The loss is the mean over rows of its sum over outputs; see [fit_descent()]. The predictors are
#' used as they are, so standardise them if their scales differ. The default step is one over the
#' curvature that the tangent kernel gives at the start, with an allowance for its growth, and is
#' halved if the run diverges.
#'
#' `predict()` and `coef()` take `iteration =`. `summary()` gives the share by which the parameters
#' `moved`. `autoplot()` has the types `"convergence"` and `"slice"`; for one or two predictors
#' `"surface"`; for two predictors and one hidden layer `"neurons"`; and for one predictor, with the
#' squared loss and the NTK parametrisation, `"ensemble"`, which draws `networks = 10` further
#' networks in the band of the infinite ones.
#'
#' @inheritParams fit_descent
#' @inheritParams kernel_ntk
#' @param width A whole number of units in each hidden layer.
#' @param depth A whole number of hidden layers.
#' @param parametrization `"ntk"` or `"mean_field"`.
#' @param method As in [fit_descent()], but neither `"newton"` nor `"flow"`.
#' @param iterations The most steps to take, a whole number; by default 1,000.
#' @param step A number above 0, or `NULL`.
#' @param start Numbers in the order of `coef()`: layer by layer, each unit's weights and then its
#'   bias. By default random.
#' @param intercept `FALSE` for no biases.
#' @param tolerance A number. A run on a squared or Huber loss stops when the root mean square of
#'   the residuals is this share of the outcome's spread.
#' @return A fit, for [predict()][predict.interpolearn_fit], [trajectory()], [empirical_ntk()],
#'   [hessian_eigenvalues()] and [f1_margin()].
#' @examples
#' x <- seq(-1, 1, length.out = 8)
#' fit <- fit_network(x, sin(3 * x), width = 200, method = "momentum")
#' summary(fit)
#' autoplot(fit)
#' @export
fit_network <- function(
  x,
  y,
  width = 256,
  depth = 1,
  activation = "relu",
  parametrization = c("ntk", "mean_field"),
  loss = NULL,
  method = "gd",
  iterations = NULL,
  step = NULL,
  start = NULL,
  intercept = TRUE,
  sigma_w = sqrt(2),
  sigma_b = 0.1,
  slope = 0.1,
  batch = NULL,
  momentum = 0.9,
  delta = 1,
  tolerance = 1e-8,
  iteration = NULL,
  ...,
  threads = NULL
) {
  data <- training_data(x, y, ..., .for = "fit_network")
  settings <- descent_settings(
    data,
    loss,
    delta,
    method,
    batch,
    momentum,
    iterations,
    iteration,
    tolerance,
    1000
  )
  if (settings$method %in% c("newton", "flow")) {
    abort(
      "argument",
      "The method {.val {settings$method}} is for linear models: see {.fn fit_descent}."
    )
  }
  signed <- is_margin_loss(settings$loss)
  if (signed) {
    data <- as_classes(data)
  }
  fit <- new_fit(
    c("interpolearn_network", if (signed) "interpolearn_signed"),
    data,
    list(settings = settings)
  )
  fit$shape <- network_shape(
    architecture(check_count(depth), activation, sigma_w, sigma_b, slope),
    c(ncol(data$x), check_count(width), ncol(descent_targets(fit))),
    check_choice(parametrization, c("ntk", "mean_field")),
    settle_intercept(data, intercept, !missing(intercept))
  )
  start <- network_start(fit$shape, start)
  job <- new_job(threads, "Training")
  fit$settings <- c(settings, network_step(fit, start, step, job))
  kept <- kept_iterations(settings$limit, iteration, 5)
  # A large network's iterates would outweigh everything else.
  stored <- if (length(start) <= 2e4) kept else kept[kept %in% c(0, iteration, settings$limit)]
  for (attempt in 1:20) {
    fit$run <- run_network(fit, start, kept, stored, job)
    if (!is.null(fit$run)) {
      return(fit)
    }
    if (!is.null(step)) {
      break
    }
    fit$settings$step <- fit$settings$step / 2
  }
  abort(
    "divergence",
    c(
      "The training diverges with a {.arg step} of {signif(fit$settings$step, 4)}.",
      i = "The curvature at the start suggests {signif(fit$settings$safe, 4)}."
    )
  )
}

class(fit_network) <- c("interpolearn_learner_network", "interpolearn_learner", "function")

network_outputs <- function(shape, theta, x, job) {
  cpp_network_outputs(with_calls(shape), theta, x, job)
}

#' @export
fit_scores.interpolearn_network <- function(fit, x, iteration = NULL, ..., job) {
  check_no_dots(...)
  scores <- lapply(network_iterates(fit, iteration, job), function(theta) {
    outputs <- network_outputs(fit$shape, theta, x, job)
    if (is_margin_loss(fit$settings$loss)) spread_over_classes(outputs, fit) else outputs
  })
  bind_places(scores, list(iteration = iteration))
}

#' @export
coef.interpolearn_network <- function(object, iteration = NULL, ...) {
  check_no_dots(...)
  theta <- network_at(object, iteration, new_job())
  layers <- layer_weights(object$shape, theta)
  names(theta) <- unlist(Map(
    function(w, l) {
      paste0("layer", l, ".unit", col(w), ".", c(paste0("in", seq_len(nrow(w) - 1)), "bias"))
    },
    layers,
    seq_along(layers)
  ))
  theta
}

#' @export
fit_norm.interpolearn_network <- function(fit, iteration = NULL, ...) {
  vapply(network_iterates(fit, iteration, new_job()), function(theta) sqrt(sum(theta^2)), 1)
}

#' @export
fit_parts.interpolearn_network <- function(fit) c(settings = "list", shape = "list", run = "list")

#' @export
fit_title.interpolearn_network <- function(fit) {
  sprintf("Network of %d x %d units. %s", fit$shape$depth, fit$shape$sizes[2], describe_run(fit))
}

#' @export
fit_facts.interpolearn_network <- function(fit) {
  ends <- network_iterates(fit, c(0, fit$settings$limit), new_job())
  list(
    parameters = length(ends[[1]]),
    iterations = max(fit$run$kept),
    converged = fit$run$converged,
    step = fit$settings$step,
    moved = sqrt(sum((ends[[2]] - ends[[1]])^2) / sum(ends[[1]]^2))
  )
}

#' @export
curve_plan.interpolearn_learner_network <- function(learner, sweep) {
  list(path = list(iteration = identity))
}
