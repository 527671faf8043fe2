# What every fit by descent shares: its methods, settings and kept iterates.

# `rule` is the core's code for the update.
descent_methods <- data.frame(
  row.names = c(
    "gd",
    "sgd",
    "momentum",
    "nesterov",
    "normalized",
    "adagrad",
    "adam",
    "newton",
    "flow"
  ),
  rule = c(0L, 0:6, 0L),
  title = c(
    "Gradient descent",
    "Stochastic gradient descent",
    "Momentum",
    "Nesterov's method",
    "Normalised gradient descent",
    "Adagrad",
    "Adam",
    "Newton's method",
    "Gradient flow"
  )
)

is_adaptive <- function(settings) settings$method %in% c("adagrad", "adam")

check_method <- function(method, loss, batch, momentum, rows) {
  if (identical(method, "normalised")) {
    method <- "normalized"
  }
  method <- check_choice(method, rownames(descent_methods))
  if (method == "flow" && loss$name != "squared") {
    abort(
      "argument",
      "The exact flow is for the squared loss: use {.val gd} with a small {.arg step}."
    )
  }
  if (!is.null(batch) && method %in% c("normalized", "newton", "flow")) {
    abort("argument", "The method {.val {method}} uses every row: drop {.arg batch}.")
  }
  if (check_number(momentum, 0, 1) == 1) {
    abort("argument", "{.arg momentum} must be below 1.")
  }
  batch <- check_count(batch %||% if (method == "sgd") 1 else rows, arg = "batch")
  list(
    method = method,
    rule = descent_methods$rule[rownames(descent_methods) == method],
    batch = if (batch < rows) batch else 0L,
    momentum = momentum
  )
}

descent_settings <- function(
  data,
  loss,
  delta,
  method,
  batch,
  momentum,
  iterations,
  iteration,
  tolerance,
  usual
) {
  loss <- check_loss(loss %||% if (is_classification(data)) "logistic" else "squared", delta)
  asked <- if (!is.null(iteration)) check_numbers(iteration, 0, 1e15, whole = TRUE)
  limit <- check_number(
    iterations %||% max(asked %||% usual),
    max(asked, 0),
    1e15,
    whole = TRUE,
    arg = "iterations"
  )
  settings <- check_method(method, loss, batch, momentum, nrow(data$x))
  key <- if (settings$batch > 0) draw_key() else c(0, 0)
  c(settings, list(loss = loss, limit = limit, tolerance = check_number(tolerance, 0), key = key))
}

kept_iterations <- function(limit, asked, per_decade) {
  kept <- unique(c(0, round(10^(0:(per_decade * log10(max(limit, 1))) / per_decade))))
  if (length(asked) > 0) {
    kept <- ascending(c(kept, asked))
  }
  c(kept[kept < limit], limit)
}

# The iterates at some iterations, by default the last. repeat_run(kept) serves for those not kept.
read_run <- function(fit, iteration, repeat_run) {
  limit <- fit$settings$limit
  run <- fit$run
  iteration <- check_numbers(iteration %||% limit, 0, limit, whole = TRUE, arg = "iteration")
  iteration <- pmin.int(iteration, max(run$kept))
  if (!all(iteration %in% run$kept)) {
    run <- repeat_run(ascending(iteration))
    iteration <- pmin.int(iteration, max(run$kept))
  }
  check_intact(length(run$iterates) == length(run$kept))
  run$iterates[match(iteration, run$kept)]
}

describe_run <- function(fit) {
  sprintf(
    "%s, %s loss: %s at iteration %s",
    descent_methods[fit$settings$method, "title"],
    fit$settings$loss$name,
    if (fit$run$converged) "converged" else "not converged",
    format(max(fit$run$kept), big.mark = ",", scientific = FALSE)
  )
}

# The curvature that a step must respect, from the `largest` eigenvalue of the rows' inner products
# over n, their `longest` diagonal entry, and the exponential loss at the start.
smoothness_of <- function(settings, largest, longest, first_loss) {
  batched <- if (settings$batch > 0) largest + (longest - largest) / settings$batch else largest
  switch(
    settings$loss$name,
    logistic = batched / 4,
    exponential = longest * max(1, first_loss),
    batched
  )
}

# Momentum adds up the noise of the batches, and the overshoot of an exponential.
is_damped <- function(settings) {
  settings$method %in%
    c("momentum", "nesterov") &&
    (settings$batch > 0 || settings$loss$name == "exponential")
}

abort_diverged <- function(settings) {
  abort(
    "divergence",
    c(
      "The descent diverges with a {.arg step} of {signif(settings$step, 4)}.",
      i = "Steps below {signif(settings$safe, 4)} are safe."
    )
  )
}
