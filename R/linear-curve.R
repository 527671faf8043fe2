# How risk_curve() sweeps fit_linear(). A plan has:
# * run(key, replicates, job): a list of measures, each a matrix of settings by replicates;
# * notes: for each setting, where the thresholds are and whether the risk has `heavy` tails;
# * theory(sweep): the risk by formula, with its `kind`.
linear_plan <- function(sweep) {
  simulated <- inherits(sweep$problem, "interpolearn_problem_linear")
  given <- c(names(sweep$varied), names(sweep$fixed))
  do.call(check_no_dots, rlang::rep_named(setdiff(given, c("lambda", if (!simulated) "intercept")), list(1)))
  shapes <- linear_shapes(sweep)
  intercept <- !simulated && check_flag(sweep$fixed$intercept %||% TRUE, "intercept")
  noisy <- if (simulated) problem_values(sweep, "noise") > 0 else TRUE
  list(
    run = function(key, replicates, job) {
      if (simulated) {
        simulated_linear_draws(sweep, shapes, key, replicates, job)
      } else {
        data_linear_draws(sweep$problem$data, shapes, intercept, key, replicates, job)
      }
    },
    notes = data.frame(
      heavy = noisy & shapes$lambda == 0 & abs(shapes$n - intercept - shapes$p) < 4,
      threshold_p = shapes$n - intercept, threshold_n = shapes$p + intercept
    ),
    theory = if (simulated) linear_theory
  )
}

linear_shapes <- function(sweep) {
  lambda <- vapply(learner_values(sweep, "lambda", 0), check_number, 1, min = 0, arg = "lambda")
  data.frame(n = problem_values(sweep, "n"), p = problem_values(sweep, "p"), lambda = lambda)
}

# Calls the core once for the distinct rows of `shapes`, and names the measures that it returns.
measure_shapes <- function(shapes, names, core) {
  distinct <- vctrs::vec_unique(shapes)
  values <- core(distinct)
  row <- vctrs::vec_match(shapes, distinct)
  measure <- function(k) matrix(values[k, ], nrow(distinct))[row, , drop = FALSE]
  stats::setNames(lapply(seq_along(names), measure), names)
}

simulated_linear_draws <- function(sweep, shapes, key, replicates, job) {
  design <- unique(problem_values(sweep, "design"))
  if (length(design) > 1) abort("argument", "Sweep one {.arg design} at a time.")
  parts <- c("bias", "variance", "train_signal", "train_noise", "norm_signal", "norm_noise")
  unit <- measure_shapes(shapes, parts, function(distinct) {
    cpp_simulated_curve(distinct, design, rep(1, max(shapes$p)), key, replicates, job)
  })
  signal <- problem_values(sweep, "signal") / shapes$p
  noise <- problem_values(sweep, "noise")
  list(
    risk = signal * unit$bias + noise * unit$variance,
    bias = signal * unit$bias, variance = noise * unit$variance,
    train = signal * unit$train_signal + noise * unit$train_noise,
    norm = sqrt(signal * unit$norm_signal + noise * unit$norm_noise)
  )
}

data_linear_draws <- function(data, shapes, intercept, key, replicates, job) {
  classes <- is_classification(data)
  draws <- measure_shapes(shapes, c("risk", "train", "norm", "error"), function(distinct) {
    cpp_data_curve(distinct, data$x, data$y, classes, intercept, key, replicates, job)
  })
  draws[c("risk", "train", "norm", if (classes) "error")]
}

linear_theory <- function(sweep) {
  shapes <- linear_shapes(sweep)
  theory <- risk_wishart(
    shapes$n, shapes$p, problem_values(sweep, "signal"), problem_values(sweep, "noise")
  )
  theory$kind <- "exact"
  theory[shapes$lambda > 0 | problem_values(sweep, "design") != "gaussian", ] <- NA
  theory
}
