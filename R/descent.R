#' Gradient methods for a linear model
#'
#' Iterates on the mean loss, which for a residual r or a margin m is \eqn{r^2 / 2}, Huber's,
#' \eqn{\log(1 + e^{-m})} or \eqn{e^{-m}}. Every method but Adagrad and Adam stays in the row space,
#' so with the squared loss it reaches the least-squares solution nearest its start. On separable
#' classes the last two losses have no minimum, and gradient descent turns toward
#' [fit_max_margin()].
#'
#' With M and m the largest and the smallest nonzero eigenvalue of X'X / n, and R the longest row:
#'
#' * `"gd"`, `"momentum"` (the heavy ball) and `"nesterov"` have the default step 1 / M; for the
#'   logistic loss 4 / M, and for the exponential \eqn{1 / R^2}.
#' * `"sgd"`, and those with a `batch`, draw rows with replacement. The step is \eqn{1 / R^2} for
#'   one row, and nears 1 / M for many.
#' * `"normalized"` divides the gradient by the loss for classes, with the step \eqn{1 / R^2}. For
#'   numbers its steps have one length, until those of `"gd"` are shorter.
#' * `"newton"` has the step 1, which it halves while that would raise the loss.
#' * `"adagrad"` and `"adam"` take their step from the sizes of x and y.
#' * `"flow"` is exact gradient flow for the squared loss, at the time `step * iteration`; the step
#'   is 1 / M.
#'
#' With an intercept the predictors are centred, and a constant column of \eqn{\sqrt M}{sqrt(M)}
#' joins them, which leaves M and m as they were. Two classes have one model, for the second level;
#' more go one against the rest.
#'
#' The fit keeps about 15 iterates for each power of ten: see [trajectory()]. `predict()` and
#' `coef()` take any `iteration =` up to the limit, and repeat the run if it was not kept.
#' `predict(type = "prob")` is for the logistic loss. `autoplot()` has the types `"convergence"`
#' and, for two coefficients, `"path"`. For two predictors or fewer it also has `"surface"`.
#'
#' @inheritParams fit_linear
#' @param loss `"squared"`, `"huber"`, `"logistic"` or `"exponential"`. By default the first for
#'   numbers, and the third for classes.
#' @param method One of the names under Details.
#' @param iterations The most steps to take, a whole number; by default 10,000, with a warning if
#'   they do not suffice.
#' @param step A number above 0; `NULL`; or `"optimal"`, which is 2 / (M + m).
#' @param start Numbers in the order of `coef()`. By default zero, with the intercept at the mean of
#'   a numeric outcome.
#' @param batch A whole number of rows for each step, or `NULL`: one for `"sgd"`, and otherwise all.
#' @param momentum A number from 0 to below 1. For Adam, the decay of the mean gradient.
#' @param delta A number: the residual at which Huber's loss turns linear.
#' @param tolerance A number. The run stops when the gradient over m, which for the squared loss
#'   bounds the distance still to go, is this share of the coefficients' norm. With 0 it never stops
#'   early.
#' @param iteration Whole numbers: further iterates to keep. [risk_curve()] sweeps them in one run.
#' @return A fit, for [predict()][predict.interpolearn_fit], `coef()`, `summary()` and
#'   [trajectory()].
#' @examples
#' x <- matrix(rnorm(20 * 50), 20)
#' y <- rnorm(20)
#' fit <- fit_descent(x, y, method = "momentum")
#' max(abs(coef(fit) - coef(fit_linear(x, y))))
#' autoplot(fit)
#' @export
fit_descent <- function(
  x,
  y,
  loss = NULL,
  method = "gd",
  iterations = NULL,
  step = NULL,
  start = NULL,
  intercept = TRUE,
  batch = NULL,
  momentum = 0.9,
  delta = 1,
  tolerance = 1e-10,
  iteration = NULL,
  ...,
  threads = NULL
) {
  data <- training_data(x, y, ..., .for = "fit_descent")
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
    1e4
  )
  settings$intercept <- settle_intercept(data, intercept, !missing(intercept))
  signed <- is_margin_loss(settings$loss)
  if (signed) {
    data <- as_classes(data)
  }
  job <- new_job(threads, "Descending")
  fit <- new_fit(
    c("interpolearn_descent", if (signed) "interpolearn_signed"),
    data,
    list(settings = settings, centre = training_centre(data$x, settings$intercept, job))
  )
  fit$start <- descent_start(fit, start)
  space <- descent_space(fit, job)
  fit$settings <- c(settings, descent_step(fit, space, step, job))
  fit$run <- run_descent(fit, space, kept_iterations(settings$limit, iteration, 15), job)
  if (!fit$run$converged && is.null(c(iterations, iteration))) {
    cli::cli_warn(
      c("The descent ran out of iterations before it converged.", i = "Set {.arg iterations}."),
      class = "interpolearn_warning_convergence"
    )
  }
  fit
}

class(fit_descent) <- c("interpolearn_learner_descent", "interpolearn_learner", "function")

descent_targets <- function(fit) {
  if (is_margin_loss(fit$settings$loss)) signed_targets(fit) else fit$y
}

descent_start <- function(fit, start) {
  targets <- descent_targets(fit)
  checked <- check_start(start %||% 0, fit$centre, fit$settings$intercept, ncol(targets))
  if (is.null(start) && fit$settings$intercept && !is_margin_loss(fit$settings$loss)) {
    checked$levels <- unname(colMeans(targets))
  }
  checked
}

# The slopes and levels at each of some iterations.
iterates <- function(fit, iteration, job) {
  read_run(fit, iteration, function(kept) run_descent(fit, descent_space(fit, job), kept, job))
}

linear_scores <- function(fit, x, model, job) {
  cpp_centred_product(x, fit$centre, model$slopes, job) + rep(model$levels, each = nrow(x))
}

#' @export
fit_scores.interpolearn_descent <- function(fit, x, iteration = NULL, ..., job) {
  check_no_dots(...)
  models <- iterates(fit, iteration, job)
  joined <- list(
    slopes = do.call(cbind, lapply(models, `[[`, "slopes")),
    levels = unlist(lapply(models, `[[`, "levels"))
  )
  scores <- column_blocks(linear_scores(fit, x, joined, job), length(models))
  if (is_margin_loss(fit$settings$loss)) {
    scores <- lapply(scores, spread_over_classes, fit)
  }
  bind_places(scores, list(iteration = iteration))
}

#' @export
coef.interpolearn_descent <- function(object, iteration = NULL, ...) {
  check_no_dots(...)
  check_fit(object)
  if (length(iteration) > 1) {
    abort("argument", "Give one {.arg iteration}, or use {.fn trajectory}.")
  }
  model <- iterates(object, iteration, new_job())[[1]]
  centred_coefficients(object, model$slopes, model$levels)
}

#' @export
fit_norm.interpolearn_descent <- function(fit, iteration = NULL, ...) {
  vapply(iterates(fit, iteration, new_job()), function(model) sqrt(sum(model$slopes^2)), 1)
}

#' @export
fit_parts.interpolearn_descent <- function(fit) {
  c(settings = "list", centre = "double", start = "list", run = "list")
}

#' @export
fit_title.interpolearn_descent <- function(fit) describe_run(fit)

#' @export
fit_facts.interpolearn_descent <- function(fit) {
  list(
    iterations = max(fit$run$kept),
    converged = fit$run$converged,
    step = fit$settings$step,
    norm = fit_norm(fit)
  )
}

#' @export
curve_plan.interpolearn_learner_descent <- function(learner, sweep) {
  covered <- inherits(sweep$problem, "interpolearn_problem_linear") &&
    all(
      vapply(sweep$cases, function(case) is.null(case$covariance), NA),
      !is.null(sweep$varied$iteration),
      is.numeric(sweep$fixed[["step"]]),
      learner_has(sweep, "method", "gd", "gd") || learner_has(sweep, "method", "flow"),
      learner_has(sweep, "loss", "squared", "squared"),
      learner_has(sweep, "intercept", FALSE),
      learner_has(sweep, "start", NULL),
      learner_has(sweep, "batch", NULL)
    )
  list(
    path = list(iteration = identity),
    theory = if (covered) descent_theory,
    coarse = "iteration"
  )
}

descent_theory <- function(sweep) {
  gamma <- problem_values(sweep, "p") / problem_values(sweep, "n")
  strengths <- linear_strengths(sweep)
  step <- sweep$fixed[["step"]]
  flow <- learner_has(sweep, "method", "flow")
  stable <- flow | step * (1 + sqrt(gamma))^2 < 2
  risk <- rep(NA_real_, length(gamma))
  if (any(stable)) {
    risk[stable] <- strengths$unexplained[stable] +
      risk_early_stopping(
        gamma[stable],
        step * sweep$varied$iteration[stable],
        strengths$seen[stable],
        strengths$noise[stable],
        if (!flow) step
      )$risk
  }
  data.frame(risk = risk, kind = "asymptotic")
}
