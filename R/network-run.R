# Training a network, and reading it at an iteration.

network_step <- function(fit, start, step, job) {
  settings <- fit$settings
  shape <- fit$shape
  targets <- descent_targets(fit)
  rows <- sample_rows(fit$x, job, 100)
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
  deviations <- (targets - rep(colMeans(targets), each = nrow(targets)))^2
  constant <- colSums(targets != rep(targets[1, ], each = nrow(targets))) == 0
  spread <- sum(deviations[, !constant] / nrow(targets), targets[1, constant]^2) / ncol(targets)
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
    losses = list2DF(list(
      iteration = up_to_last(kept),
      loss = exp(log_losses),
      log_loss = log_losses
    ))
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
