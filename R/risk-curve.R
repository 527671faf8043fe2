#' The risk of a learner along a sweep
#'
#' Draws `reps` data sets from a problem, and measures the learner on each at every setting of
#' `over`. All settings of a replicate share its data.
#'
#' A replicate's whole curve is computed in one pass, and replicates run in parallel. On
#' [problem_linear()] the noise is integrated out, so that each replicate gives the exact bias and
#' variance for its design, and the learner has no intercept.
#'
#' With no penalty, the risk has no finite variance when p is within 3 of the interpolation
#' threshold, and no finite mean within 1. There `se` is `NA`, and `median` is the column to read.
#'
#' @param problem A problem, from [problem_linear()] or [problem_data()].
#' @param learner A function: [fit_linear()].
#' @param over A named list of values for arguments of the problem or the learner, such as `p`, `n`
#'   and `lambda`. They are crossed.
#' @param ... The learner's fixed arguments.
#' @param reps A whole number of replicates.
#' @param threads A whole number; see [interpolearn-package] for the default.
#' @return A data frame with a row for each setting: the swept columns, then
#'   * `risk`, its standard error `se`, and its `median` over the replicates. It is the excess risk
#'     on a simulated problem, and the test mean squared error on data.
#'   * `bias` (squared) and `variance`, which add up to the risk.
#'   * `train`, the training mean squared error.
#'   * `norm`, of the coefficients (the root of its expected square, where noise is integrated out).
#'   * `theory`, the risk by [risk_wishart()].
#'
#'   A column is `NA` where it has no meaning. See [replicates()] for every draw, and
#'   [autoplot()][autoplot.interpolearn_curve] for the figure.
#' @examples
#' curve <- risk_curve(problem_linear(n = 50, signal = 5), over = list(p = seq(5, 200, by = 5)))
#' head(curve)
#' autoplot(curve)
#' @export
risk_curve <- function(problem, learner = fit_linear, over, ..., reps = 20, threads = NULL) {
  check_problem(problem)
  if (!identical(learner, fit_linear)) abort("argument", "{.arg learner} must be {.fn fit_linear}.")
  if (missing(over)) abort("argument", "Say what to sweep, as in {.code over = list(p = 1:100)}.")
  reps <- check_count(reps)
  fixed <- list(...)
  settings <- expand_settings(over, reps)
  sweep <- new_sweep(problem, settings, fixed)
  plan <- linear_plan(sweep)
  job <- new_job(threads, "Replicates", reps)
  new_curve(sweep, plan, plan$run(draw_key(), seq_len(reps), job))
}
