# How risk_curve() sweeps fit_linear(): whole replicates in the core where it can, and otherwise one
# fit for each path of penalties.

#' @export
curve_plan.interpolearn_learner_linear <- function(learner, sweep) {
  lambda <- learner_values(sweep, "lambda", 0)
  number <- vapply(lambda, function(value) is.numeric(value) && length(value) == 1, NA)
  optimal <- vapply(lambda, identical, NA, "optimal")
  plan <- list(notes = linear_notes(sweep), path = penalty_path(sweep))
  if (!learner_has(sweep, "standardize", FALSE, FALSE) || !all(number | optimal)) {
    return(plan)
  }
  if (
    inherits(sweep$problem, "interpolearn_problem_linear") && learner_has(sweep, "intercept", FALSE)
  ) {
    return(c(plan, simulated_linear_plan(sweep)))
  }
  if (
    inherits(sweep$problem, "interpolearn_problem_data") &&
      all(number) &&
      is.null(sweep$varied$intercept)
  ) {
    plan$run <- data_linear_run(sweep, check_numbers(unlist(lambda), 0, arg = "lambda"))
  }
  plan
}

linear_notes <- function(sweep) {
  p <- problem_values(sweep, "p") %||% problem_values(sweep, "d")
  if (inherits(sweep$problem, "interpolearn_problem_generator")) {
    return(NULL)
  }
  n <- problem_values(sweep, "n")
  intercept <- vapply(learner_values(sweep, "intercept", TRUE), isTRUE, NA)
  data.frame(
    heavy = is_unpenalised(sweep) & abs(n - intercept - p) < 4,
    threshold_p = n - intercept,
    threshold_d = n - intercept,
    threshold_n = p + intercept
  )
}

# Calls the core once for the distinct rows of `shapes`, and names the measures that it returns.
measure_shapes <- function(shapes, names, core) {
  distinct <- vctrs::vec_unique(shapes)
  values <- core(distinct)
  row <- vctrs::vec_match(shapes, distinct)
  measure <- function(k) matrix(values[k, ], nrow(distinct))[row, , drop = FALSE]
  stats::setNames(lapply(seq_along(names), measure), names)
}

data_linear_run <- function(sweep, lambda) {
  data <- sweep$problem$data
  classes <- is_classification(data)
  shapes <- data.frame(
    n = problem_values(sweep, "n"),
    p = problem_values(sweep, "p"),
    lambda = lambda
  )
  intercept <- check_flag(sweep$fixed[["intercept"]] %||% TRUE, "intercept")
  function(key, replicates, job) {
    draws <- measure_shapes(shapes, c("risk", "train", "norm", "error"), function(distinct) {
      cpp_data_curve(distinct, data$x, data$y, classes, intercept, key, replicates, job)
    })
    draws[c("risk", "train", "norm", if (classes) "error")]
  }
}
