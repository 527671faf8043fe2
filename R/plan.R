# How a learner is swept. The engine knows estimators only through this generic, which dispatches on
# the class of the learner function. Every part of a plan is optional:
# * path: a named list, for the arguments at which a fit can be read afterwards. Each element is a
#   function that takes the values wanted and gives the argument of the one fit that covers them.
# * apart: those arguments of the path at which Inf cannot share a fit with finite values.
# * run(key, replicates, job): whole replicates at once, in place of fitting and predicting. It
#   gives a list of measures, each a matrix of settings by replicates.
# * notes: a data frame with a row for each setting. `heavy` says that the risk has no variance
#   there, and `threshold_<argument>` where the fit starts to interpolate.
# * theory(sweep): the risk by formula, with its `kind`, at any settings; NA where none applies.
# * quiet: for each setting, whether there is no noise to make the tails heavy after all.
# * limit: the name of a swept argument whose value at Inf the plot should show as a line.
# * bidiagonal: whether `run` honours that sampler.
# * coarse: the swept arguments between whose values the theory cannot, or should not, be computed.
curve_plan <- function(learner, sweep) UseMethod("curve_plan")

#' @export
curve_plan.default <- function(learner, sweep) list()

make_plan <- function(sweep) {
  plan <- curve_plan(sweep$learner, sweep)
  if (sweep$options$sampler == "bidiagonal" && !isTRUE(plan$bidiagonal)) {
    abort(
      "unsupported",
      c(
        "The bidiagonal sampler is for {.fn fit_linear}, with no intercept, on an isotropic Gaussian
       {.fn problem_linear}.",
        i = 'Use {.code sampler = "design"}.'
      )
    )
  }
  plan
}

# Appends the settings at the plan's limit. They stay in the curve's record, but not in its table.
add_limit <- function(sweep) {
  name <- curve_plan(sweep$learner, sweep)$limit
  if (is.null(name)) {
    return(sweep)
  }
  limits <- sweep$settings
  limits[[name]] <- Inf
  resweep(sweep, vctrs::vec_unique(vctrs::vec_rbind(sweep$settings, limits)))
}

# One batch of replicates: their `ids`, the `measures`, and from a learner's own fits the `failures`
# and the `errors` at the points that all replicates share.
run_batch <- function(sweep, plan, key, ids, job) {
  withr::local_preserve_seed()
  withr::local_options(interpolearn.threads = job$threads)
  batch <- if (is.null(plan$run)) {
    run_learner(sweep, plan, key, ids, job)
  } else {
    list(measures = plan$run(key, ids, job))
  }
  c(list(ids = ids), batch)
}

# The job for a part of the work, whose steps count `weight` each, after `done` others.
part_of_job <- function(job, done, weight = 1) {
  report <- job$report
  job$report <- function(steps) report(done + weight * steps)
  job
}
