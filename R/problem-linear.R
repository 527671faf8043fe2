#' A simulated linear model
#'
#' \eqn{y = x'\theta + \epsilon}{y = x'theta + e}, with independent predictors of mean 0 and
#' variance 1, Gaussian noise, and the signal spread evenly over the p coefficients.
#'
#' @param n,p Whole numbers: the rows and the predictors. Leave out one that [risk_curve()] sweeps.
#' @param signal A number: the squared norm of `theta`, at every `p`.
#' @param noise A number: the variance of the noise.
#' @param design A string: `"gaussian"`, or `"rademacher"` for entries of -1 and 1.
#' @return A problem, for [risk_curve()] and [simulate()][simulate.interpolearn_problem].
#' @examples
#' problem_linear(n = 100, signal = 5)
#' @export
problem_linear <- function(n = NULL, p = NULL, signal = 1, noise = 1, design = "gaussian") {
  new_problem(
    "interpolearn_problem_linear",
    list(n = n, p = p, signal = signal, noise = noise, design = design),
    required = c("n", "p", "signal", "noise", "design"), title = "A simulated linear model"
  )
}

#' @export
check_arguments.interpolearn_problem_linear <- function(problem, arguments) {
  check_each(
    arguments,
    n = check_count, p = check_count, signal = check_variance, noise = check_variance,
    design = function(x, arg) check_choice(x, c("gaussian", "rademacher"), arg)
  )
}

#' @export
draw_sample.interpolearn_problem_linear <- function(problem, arguments, key, replicate) {
  drawn <- cpp_draw_linear(arguments$n, arguments$p, arguments$design, key, replicate, new_job())
  theta <- rep(sqrt(arguments$signal / arguments$p), arguments$p)
  mean <- drop(drawn$x %*% theta)
  list(x = drawn$x, y = mean + sqrt(arguments$noise) * drop(drawn$noise), mean = mean, theta = theta)
}
