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

# `sizes` are those of the input, a hidden layer and the output. `rate` multiplies the gradient.
network_shape <- function(architecture, sizes, parametrization, intercept) {
  depth <- architecture$depth
  if (!intercept) {
    architecture$sigma_b <- 0
  }
  layers <- rep(sizes, c(1, depth, 1))
  scales <- if (parametrization == "ntk") {
    list(
      weight_scales = architecture$sigma_w / sqrt(layers[-(depth + 2)]),
      bias_scales = rep(architecture$sigma_b, depth + 1),
      rate = 1
    )
  } else if (depth == 1) {
    list(weight_scales = c(1, 1 / sizes[2]), bias_scales = c(intercept, 0), rate = sizes[2])
  } else {
    abort(
      "argument",
      "The mean-field parametrisation has one hidden layer, not a {.arg depth} of {depth}."
    )
  }
  c(architecture, list(parametrization = parametrization, sizes = layers), scales)
}

layer_counts <- function(shape) (utils::head(shape$sizes, -1) + 1) * shape$sizes[-1]

# A matrix for each layer, with a column for each unit and its bias in the last row.
layer_weights <- function(shape, theta) {
  counts <- layer_counts(shape)
  check_intact(sum(counts) == length(theta))
  Map(
    function(end, count, units) matrix(theta[end - count + seq_len(count)], ncol = units),
    cumsum(counts),
    counts,
    shape$sizes[-1]
  )
}

network_start <- function(shape, start = NULL) {
  count <- sum(layer_counts(shape))
  require_doubles(12 * count, "Use a narrower network.")
  if (!is.null(start) && length(start) != count) {
    abort("argument", "{.arg start} must have {count} numbers, not {length(start)}.")
  }
  if (!is.null(start)) {
    return(unname(check_numbers(start)))
  }
  layers <- layer_weights(shape, stats::rnorm(count))
  for (l in which(shape$bias_scales == 0)) {
    layers[[l]][shape$sizes[l] + 1, ] <- 0
  }
  if (shape$parametrization == "mean_field") {
    layers <- list(sweep(layers[[1]], 2, sqrt(colSums(layers[[1]]^2)), "/"), sign(layers[[2]]))
  }
  unlist(layers)
}

network_step <- function(fit, start, step, job) {
  settings <- fit$settings
  shape <- fit$shape
  targets <- descent_targets(fit)
  rows <- sample_rows(fit$x, 100)
  x <- fit$x[rows, , drop = FALSE]
  kernel <- shape$rate * tangent_kernel(shape, start, x, x, job)
  if (!all(is.finite(kernel))) {
    abort("data", "The network overflows at its start: rescale the predictors.")
  }
  largest <- max(cpp_spectrum(kernel, matrix(0, nrow(x), 1), job)$values / nrow(x), 1e-300)
  longest <- max(diag(kernel), largest)
  # To reach large targets the weights must grow, and the curvature with them.
  size <- sqrt(sum(targets^2) / nrow(targets))
  growth <- 2 * size * sqrt(largest * shape$rate / shape$sizes[2])
  longest <- longest + 2 * sqrt(max(rowSums(targets^2)) * longest * shape$rate / shape$sizes[2])
  smoothness <- smoothness_of(
    settings,
    largest + growth,
    longest,
    mean(exp(-targets[rows, ] * network_outputs(shape, start, x, job)))
  )
  signed <- is_margin_loss(settings$loss)
  default <- switch(
    settings$method,
    normalized = if (signed) 1 / longest else max(size, 1) / sqrt(largest * shape$rate),
    adagrad = 0.3 * sqrt(1 + growth / largest),
    adam = 0.02 * sqrt(1 + growth / largest),
    (if (is_damped(settings)) 1 - settings$momentum else 1) / smoothness
  )
  spread <- mean(apply(targets, 2, function(y) {
    if (min(y) < max(y)) mean((y - mean(y))^2) else y[1]^2
  }))
  list(
    step = check_number(step %||% default, 0, above = TRUE, arg = "step"),
    safe = default,
    clip = if (signed) 0 else smoothness / shape$rate,
    least = 0,
    rounding = 0,
    enough = if (signed) -Inf else log(settings$tolerance^2 * spread / 2)
  )
}

# NULL if it diverges.
run_network <- function(fit, start, kept, stored, job) {
  settings <- fit$settings
  require_doubles(3 * length(start) * as.double(length(stored)), "Keep fewer iterations.")
  if (!is_adaptive(settings)) {
    settings$step <- settings$step * fit$shape$rate
  }
  path <- cpp_network_train(
    with_calls(fit$shape),
    start,
    fit$x,
    descent_targets(fit),
    settings,
    kept,
    stored,
    job
  )
  if (path$diverged) {
    return(NULL)
  }
  up_to_last <- function(iterations) c(iterations[iterations < path$iterations], path$iterations)
  stored <- up_to_last(stored)
  log_losses <- path$log_losses[seq_along(up_to_last(kept))]
  list(
    kept = stored,
    converged = path$converged,
    iterates = lapply(seq_along(stored), function(k) path$coefficients[, k]),
    losses = data.frame(iteration = up_to_last(kept), loss = exp(log_losses), log_loss = log_losses)
  )
}

network_iterates <- function(fit, iteration, job) {
  read_run(fit, iteration, function(kept) {
    run_network(fit, fit$run$iterates[[1]], kept, kept, job) %||%
      abort("divergence", "The loss had blown up at that iteration.")
  })
}

# The parameters at one iteration.
network_at <- function(fit, iteration, job) {
  check_fit(fit)
  if (!inherits(fit, "interpolearn_network")) {
    abort("argument", "{.arg fit} must come from {.fn fit_network}.")
  }
  if (length(iteration) > 1) {
    abort("argument", "Give one {.arg iteration}.")
  }
  network_iterates(fit, iteration, job)[[1]]
}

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
  bind_places(scores, data.frame(iteration = iteration %||% 0))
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
