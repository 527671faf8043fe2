#' The risk of a learner along a sweep
#'
#' Draws `reps` data sets from a problem, and measures the learner on each at every setting of
#' `over`. All settings of a replicate share its data. See `vignette("simulation")`.
#'
#' @section Learners:
#' A learner is any function of `(x, y, ...)`. It returns something with a `predict()` method, or a
#' function of new rows. For classes it may predict labels, a matrix of scores, or the probability
#' of the second of two classes. A simulated problem passes the lectures' settings (`intercept =
#' FALSE`, `domain = c(0, 1)`, `empty = 0`) to a learner that has arguments of those names.
#'
#' This package's learners compute a whole path from one fit wherever they can. A fit that fails is
#' counted and left out of the means, with a warning; if all fail, that is an error.
#'
#' @section Bias and variance:
#' For [fit_linear()] on [problem_linear()], the noise is integrated out, and each replicate gives
#' the exact bias and variance *given its design*, as the theory of linear models does. There
#' `lambda` may also be `"optimal"`: the `gamma * noise / signal` of [risk_asymptotic()].
#'
#' Otherwise the bias is that of the mean prediction over the replicates, so the randomness of the
#' design counts as variance. Each replicate's risk is measured on `test_size` fresh rows, and half
#' as many shared rows decide how the risk divides.
#'
#' With no penalty, a linear fit's risk has no finite variance when p is within 3 of the
#' interpolation threshold, and no finite mean within 1. There `se` is `NA`, and `median` is the
#' column to read.
#'
#' @section Long runs:
#' Under a [future::plan()] the replicates go to its workers, with identical results. With a
#' `checkpoint`, finished replicates are saved as they come. The same call then resumes, with the
#' seed that it started with, and a larger `reps` extends it. Any other call on that folder is
#' refused; that includes a change to the code of your functions, or to a variable that they read.
#'
#' @param problem A problem, from [problem_linear()], [problem_regression()],
#'   [problem_classification()], [problem_generator()] or [problem_data()].
#' @param learner A function.
#' @param over A named list of values for arguments of the problem or the learner, which are
#'   crossed; or a data frame of settings, taken in order. A name that both have is the problem's.
#'   Put values that are not single numbers or strings in a list, whose names label them.
#' @param ... The learner's fixed arguments.
#' @param reps A whole number of replicates.
#' @param sampler A string. `"design"` draws the data. `"bidiagonal"`, for [fit_linear()] on an
#'   isotropic Gaussian problem, draws the exact risk from its law without making a design, in time
#'   and memory proportional to `min(n, p)`.
#' @param checkpoint `NULL`, or the path of a folder.
#' @param test_size A whole number of test rows, for a simulated problem.
#' @param threads A whole number; see [interpolearn-package] for the default. The workers of a
#'   future plan use one each, unless it is given.
#' @return A data frame with a row for each setting: the swept columns, then
#'   * `risk`, its standard error `se`, and its `median` over the replicates. It is the excess risk
#'     on a simulated problem, and the test mean squared error on data.
#'   * `bias` (squared) and `variance`, which add up to the risk.
#'   * `train`, the training mean squared error.
#'   * `norm`, of the coefficients (the root of its expected square, where noise is integrated out).
#'   * `theory`, the risk by a formula that applies to this very problem and learner.
#'   * `error`, the test error rate, for classes; and `failed`, a count, if any fit did.
#'
#'   A column is `NA` where it has no meaning. See [replicates()] for every draw,
#'   [autoplot()][autoplot.interpolearn_curve] for the figure, and
#'   [rbind()][rbind.interpolearn_curve] to compare learners.
#' @examples
#' curve <- risk_curve(problem_linear(n = 50, signal = 5), over = list(p = seq(5, 200, by = 5)))
#' head(curve)
#' autoplot(curve)
#'
#' spline <- function(x, y, df) lm(y ~ splines::ns(x, df))
#' wave <- problem_regression(n = 50, f = \(x) sin(8 * x), noise = 0.2)
#' risk_curve(wave, spline, over = list(df = c(2, 5, 15)), reps = 10)
#' @export
risk_curve <- function(
  problem,
  learner = fit_linear,
  over,
  ...,
  reps = 20,
  sampler = c("design", "bidiagonal"),
  checkpoint = NULL,
  test_size = 1000,
  threads = NULL
) {
  label <- learner_label(substitute(learner), list(...))
  check_problem(problem)
  if (!is.function(learner)) {
    abort("argument", "{.arg learner} must be a function, not {describe_value(learner)}.")
  }
  if (missing(over)) {
    abort("argument", "Say what to sweep, as in {.code over = list(p = 1:100)}.")
  }
  if (!is.null(checkpoint) && !(rlang::is_string(checkpoint) && nzchar(checkpoint))) {
    abort(
      "argument",
      "{.arg checkpoint} must be the path of a folder, not {describe_value(checkpoint)}."
    )
  }
  reps <- check_count(reps)
  options <- list(
    sampler = check_choice(sampler, c("design", "bidiagonal")),
    test_size = check_count(test_size)
  )
  sweep <- new_sweep(problem, learner, expand_settings(over, reps), list(...), options)
  shown <- nrow(sweep$settings)
  sweep <- add_limit(sweep)
  plan <- make_plan(sweep)
  key <- draw_key()
  withr::local_preserve_seed()
  if (!is.null(checkpoint)) {
    key <- open_checkpoint(checkpoint, sweep, key)
  }
  tally <- run_replicates(sweep, plan, key, reps, checkpoint, threads)
  new_curve(sweep, plan, tally, label, ordered = is.data.frame(over) && ncol(over) > 1)[
    seq_len(shown),
  ]
}

learner_label <- function(expression, fixed) {
  name <- if (is.symbol(expression) || rlang::is_call(expression, "::")) {
    deparse1(expression)
  } else {
    "learner"
  }
  if (length(fixed) == 0) {
    name
  } else {
    sprintf("%s(%s)", name, toString(paste(names(fixed), "=", vapply(fixed, value_label, ""))))
  }
}

run_replicates <- function(sweep, plan, key, reps, checkpoint, threads) {
  job <- new_job(threads, "Replicates", reps)
  workers <- count_workers()
  pace <- batch_pace(sweep, plan, workers, job$threads, checkpoint)
  tally <- new_tally(length(sweep$case))
  seconds_each <- Inf
  while (tally$done < reps) {
    batches <- list(read_batch(checkpoint, tally$done + 1L, length(sweep$case)))
    if (is.null(batches[[1]])) {
      size <- max(
        pace$least,
        floor(min(pace$growth * tally$done, pace$seconds / seconds_each, pace$most))
      )
      ids <- tally$done + seq_len(min(size, reps - tally$done))
      started <- unclass(Sys.time())
      batches <- if (workers > 0) {
        run_on_workers(sweep, key, ids, workers, threads %||% 1)
      } else {
        list(run_batch(sweep, plan, key, ids, part_of_job(job, tally$done)))
      }
      seconds_each <- max(unclass(Sys.time()) - started, 0) / length(ids)
      for (batch in if (!is.null(checkpoint)) batches) {
        write_atomically(batch, batch_path(checkpoint, batch$ids[1]))
      }
    }
    for (batch in batches) {
      tally <- add_batch(tally, batch, reps)
    }
    job$report(tally$done)
  }
  tally
}

# Batches start with the `least` that keeps every core busy, and grow with the replicates done, up
# to some `seconds` of work or the `most` whose errors fit in about 32 MB. Growth is slow when an
# interrupt would lose the batch from a checkpoint.
batch_pace <- function(sweep, plan, workers, threads, checkpoint) {
  in_core <- !is.null(plan$run)
  list(
    least = if (workers > 0) {
      workers
    } else if (!in_core) {
      1
    } else if (is.null(checkpoint)) {
      Inf
    } else {
      threads
    },
    growth = if (workers == 0 && !is.null(checkpoint)) 0.02 else 1,
    seconds = if (workers > 0) 60 else 5,
    most = if (in_core) Inf else 4e6 / (length(sweep$case) * sweep$options$test_size)
  )
}
