# From the arguments of fit_descent() to the core's run, and back.

# Where the core works: the `design`, its `targets` and `starts`. A method that stays in the row
# space runs in a basis of it, so a step costs no more for p > n than for p = n. The part of the
# start `outside` that space never moves.
descent_space <- function(fit, job) {
  settings <- fit$settings
  space <- row_space(fit, job)
  space$outside <- outside_space(fit, space, fit$start$slopes, job)
  space$targets <- descent_targets(fit)
  # Taking out the outcome's mean keeps its offset from costing digits.
  space$offsets <- if (settings$intercept && !is_margin_loss(settings$loss)) {
    unname(colMeans(space$targets))
  } else {
    0
  }
  space$targets <- space$targets - rep(space$offsets, each = nrow(fit$x))
  adaptive <- is_adaptive(settings)
  space$reduced <- space$design
  if (adaptive && !is_whole_space(space)) {
    space$design <- cbind(sweep(fit$x, 2, fit$centre), space$constant)
  }
  space$starts <- rbind(
    if (adaptive) fit$start$slopes else into_space(fit, space, fit$start$slopes, job),
    if (settings$intercept) (fit$start$levels - space$offsets) / space$constant
  )
  space
}

descent_step <- function(fit, space, step, job) {
  settings <- fit$settings
  least <- space$curvatures[1]
  largest <- space$curvatures[2]
  longest <- max(cpp_longest_row(space$design, job), largest)
  scores <- if (any(space$starts != 0)) multiply(space$design, space$starts, job) else 0
  size <- sqrt(max(sum(space$targets^2), sum(scores^2)) / length(space$targets))
  if (size == 0) {
    size <- 1
  }
  smoothness <- smoothness_of(settings, largest, longest, colMeans(exp(-space$targets * scores)))
  damped <- is_damped(settings)
  signed <- is_margin_loss(settings$loss)
  default <- switch(
    settings$method,
    newton = 1,
    normalized = if (signed) 1 / longest else size / sqrt(largest),
    adagrad = size / sqrt(longest),
    adam = 0.01 * size / sqrt(longest),
    (if (damped) 1 - settings$momentum else 1) / smoothness
  )
  if (default == 0) {
    abort("argument", "The exponential loss overflows at {.arg start}: start nearer to zero.")
  }
  if (is.character(step)) {
    check_choice(step, "optimal")
    if (settings$method != "gd" || settings$batch > 0 || signed) {
      abort(
        "argument",
        "The optimal {.arg step} is for full gradient descent on a squared or Huber loss."
      )
    }
    step <- 2 / (largest + least)
  }
  list(
    step = check_number(step %||% default, 0, above = TRUE, arg = "step"),
    safe = default * safe_multiple(settings, damped),
    least = least,
    largest = largest,
    clip = if (signed) 0 else largest,
    rounding = 4 * .Machine$double.eps * sqrt(largest) * size
  )
}

# The step below which the method is stable, over the default one.
safe_multiple <- function(settings, damped) {
  beta <- settings$momentum
  if (damped) {
    return(1)
  }
  switch(
    settings$method,
    gd = ,
    sgd = ,
    newton = 2,
    momentum = 2 + 2 * beta,
    nesterov = (2 + 2 * beta) / (1 + 2 * beta),
    1
  )
}

run_descent <- function(fit, space, kept, job) {
  settings <- fit$settings
  quadratic <- settings$loss$name == "squared" && settings$batch == 0
  if (
    quadratic &&
      settings$method %in% c("gd", "sgd", "momentum", "nesterov", "newton") &&
      settings$step >= settings$safe
  ) {
    abort_diverged(settings)
  }
  paths <- if (settings$method == "flow" && ncol(space$design) > 0) {
    flow_paths(space, settings, kept, job)
  } else {
    cpp_descend(space$design, space$targets, space$starts, settings, kept, job)
  }
  part <- function(name) do.call(cbind, lapply(paths, `[[`, name))
  log_losses <- part("log_losses")
  if (any(part("diverged"))) {
    abort_diverged(settings)
  }
  last <- max(part("iterations"))
  kept <- c(kept[kept < last], last)
  outputs <- length(paths)
  # A column for each output, for each kept iteration in turn.
  columns <- (seq_len(outputs) - 1) * nrow(log_losses) + rep(seq_along(kept), each = outputs)
  values <- part("coefficients")[, columns, drop = FALSE]
  slopes <- values[seq_len(nrow(values) - settings$intercept), , drop = FALSE]
  if (!is_adaptive(settings)) {
    slopes <- out_of_space(fit, space, slopes, job) + c(space$outside)
  }
  levels <- if (settings$intercept) {
    values[nrow(values), ] * space$constant + space$offsets
  } else {
    numeric(ncol(values))
  }
  list(
    kept = kept,
    converged = all(part("converged")),
    log_losses = log_losses[seq_along(kept), , drop = FALSE],
    iterates = lapply(seq_along(kept) - 1, function(k) {
      own <- k * outputs + seq_len(outputs)
      list(slopes = slopes[, own, drop = FALSE], levels = levels[own])
    })
  )
}

# Along each eigenvector of the Hessian, the gradient decays exponentially at the eigenvalue's rate.
flow_paths <- function(space, settings, kept, job) {
  design <- space$design
  spectrum <- cpp_spectrum(
    kernel_matrix(kernel_linear(), t(design), threads = job$threads) / nrow(design),
    diag(ncol(design)),
    job
  )
  rates <- pmax(spectrum$values, 1e-300)
  filters <- flow_filters(rates, settings$step * kept)
  lapply(seq_len(ncol(space$targets)), function(k) {
    pull <- crossprod(design, space$targets[, k] - design %*% space$starts[, k]) / nrow(design)
    coefficients <- space$starts[, k] +
      spectrum$coordinates %*% (filters * c(crossprod(spectrum$coordinates, pull)))
    list(
      converged = exp(-min(rates) * settings$step * max(kept)) < settings$tolerance,
      diverged = FALSE,
      iterations = max(kept),
      coefficients = coefficients,
      log_losses = log(colMeans((design %*% coefficients - space$targets[, k])^2) / 2)
    )
  })
}
