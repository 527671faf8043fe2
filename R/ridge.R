# What linear, kernel and random-feature fits share: a `model` with coefficients for each penalty of
# a path, the chosen `lambda`, and the `path` of errors. Each supplies:
# * ridge_core(fit, lambda, assessed, job, ...): the core's result at ascending penalties;
# * ridge_product(fit, x, coefficients, job): the predictions, less their levels.
ridge_core <- function(fit, lambda, assessed, job, ...) UseMethod("ridge_core")
ridge_product <- function(fit, x, coefficients, job) UseMethod("ridge_product")

# Ascending and distinct; empty for "loo".
check_lambda <- function(lambda) {
  if (is.character(lambda)) {
    check_choice(lambda, "loo")
    return(numeric())
  }
  ascending(check_numbers(lambda, 0))
}

check_can_leave_out <- function(rows) {
  if (rows < 2) abort("data", "Leave-one-out needs at least two rows: use a single {.arg lambda}.")
}

# Zero, and a grid round the scale of a Gram matrix. The scale is rounded, so a sample can give it.
penalty_grid <- function(gram) {
  scale <- mean(diag(gram)) - mean(gram)
  c(0, 10^(round(log10(if (scale > 0) scale else 1)) + seq(-12, 2, by = 0.2)))
}

sample_rows <- function(x, job, most = 200) cpp_sample_rows(x, most, job) + 1L

solve_ridge <- function(fit, lambda, job) {
  if (length(lambda) != 1) {
    check_can_leave_out(nrow(fit$x))
  }
  core <- ridge_core(fit, lambda, length(lambda) != 1, job)
  fit$model <- core[!names(core) %in% c("path", "residuals")]
  fit$lambda <- core$lambda
  if (length(core$lambda) > 1) {
    fit$path <- data.frame(lambda = core$lambda, core$path, norm = path_norms(core, ncol(fit$y)))
    fit$lambda <- core$lambda[which.min(fit$path$loo)]
  }
  fit
}

path_norms <- function(model, outputs) sqrt(colSums(matrix(model$squared_norms, outputs)))

#' @export
fit_parts.interpolearn_ridge <- function(fit) {
  c(settings = "list", lambda = "double", model = "list")
}

describe_penalty <- function(fit) {
  paste0(
    if (fit$lambda > 0) paste0(", lambda = ", format(fit$lambda, digits = 4)),
    if (!is.null(fit[["path"]])) sprintf(" (best of %d penalties by leave-one-out)", nrow(fit$path))
  )
}

# The model at each of the places asked for, in turn. Those that are not stored are fitted afresh.
ridge_model_at <- function(fit, ..., job) UseMethod("ridge_model_at")

#' @export
ridge_model_at.default <- function(fit, lambda = NULL, ..., job) {
  check_no_dots(...)
  check_intact(fit$lambda %in% fit$model$lambda)
  lambda <- check_numbers(lambda %||% fit$lambda, 0, arg = "lambda")
  model <- fit$model
  if (!all(lambda %in% model$lambda)) {
    model <- ridge_core(fit, ascending(lambda), FALSE, job)
  }
  take_places(model, lambda, model$lambda, ncol(fit$y))
}

take_places <- function(model, asked, stored, outputs) {
  count <- outputs * length(stored)
  check_intact(
    is.double(model$coefficients) &&
      identical(ncol(model$coefficients), count) &&
      length(model$levels) == count &&
      length(model$squared_norms) == count
  )
  columns <- rep((match(asked, stored) - 1) * outputs, each = outputs) + seq_len(outputs)
  part <- list(
    coefficients = model$coefficients[, columns, drop = FALSE],
    levels = model$levels[columns],
    squared_norms = model$squared_norms[columns]
  )
  check_intact(!anyNA(part, recursive = TRUE) && !anyNA(model$centre))
  c(part, list(names = if (length(asked) > 1 && outputs == 1) as.character(signif(asked, 6))))
}

#' @export
fit_scores.interpolearn_ridge <- function(fit, x, ..., job) {
  model <- ridge_model_at(fit, ..., job = job)
  scores <- ridge_product(fit, x, model$coefficients, job) + rep(model$levels, each = nrow(x))
  colnames(scores) <- model$names
  scores
}

#' @export
fit_norm.interpolearn_ridge <- function(fit, ...) {
  path_norms(ridge_model_at(fit, ..., job = new_job()), ncol(fit$y))
}

ridge_coef <- function(fit, model, intercepts, terms) {
  check_one_place(length(intercepts), fit)
  named_coefficients(fit, model$coefficients, intercepts, terms, model$names %||% output_names(fit))
}

one_lambda <- function(fit, lambda) check_number(lambda %||% fit$lambda, 0, arg = "lambda")

assess_ridge <- function(fit, lambda = NULL, ..., threads = NULL) {
  ridge_core(fit, one_lambda(fit, lambda), TRUE, new_job(threads), ...)
}

#' @export
loo_residuals.interpolearn_ridge <- function(fit, ...) {
  check_can_leave_out(nrow(fit$x))
  shape_outputs(assess_ridge(fit, ...)$residuals, fit)
}

#' @export
smoother_trace.interpolearn_ridge <- function(fit, ...) {
  assess_ridge(fit, ...)$path[[1, "effective_parameters"]]
}

ridge_facts <- function(fit, core = assess_ridge(fit)) {
  errors <- as.list(core$path[1, c("effective_parameters", "loo", "gcv")])
  if (nrow(fit$x) < 2) {
    errors[c("loo", "gcv")] <- NA_real_
  }
  c(list(norm = fit_norm(fit)), errors)
}

# The plan's path over `lambda`, if every setting has a single number for it.
penalty_path <- function(sweep) {
  single <- function(value) is.numeric(value) && length(value) == 1
  if (all(vapply(learner_values(sweep, "lambda", 0), single, NA))) list(lambda = identity)
}

is_unpenalised <- function(sweep) {
  vapply(
    learner_values(sweep, "lambda", 0),
    function(value) identical(as.vector(value == 0), TRUE),
    NA
  )
}
