# The workers of the current future plan; 0 if work stays in this process.
count_workers <- function() {
  if (!isNamespaceLoaded("future") || inherits(future::plan(), "uniprocess")) {
    return(0)
  }
  rlang::check_installed("future.apply", "to send replicates to the workers of a future plan.")
  # A job scheduler reports no limit.
  min(future::nbrOfWorkers(), 1024)
}

# A list of batches that cover `ids`, one from each worker.
run_on_workers <- function(sweep, key, ids, workers, threads) {
  needs <- lapply(c(user_functions(sweep), global_predict_methods()), function(fn) {
    future::getGlobalsAndPackages(fn, envir = environment(fn))
  })
  globals <- c(
    global_predict_methods(),
    do.call(c, unname(lapply(needs, function(need) c(need$globals))))
  )
  withr::with_preserve_seed(future.apply::future_lapply(
    unname(split(ids, ceiling(seq_along(ids) * min(workers, length(ids)) / length(ids)))),
    work_on,
    sweep = sweep,
    key = key,
    threads = threads,
    future.globals = globals[!duplicated(names(globals))],
    future.seed = NULL,
    future.packages = unique(c("interpolearn", unlist(lapply(needs, `[[`, "packages"))))
  ))
}

work_on <- function(ids, sweep, key, threads) {
  withr::local_options(cli.progress_show_after = Inf)
  run_batch(sweep, make_plan(sweep), key, ids, new_job(threads))
}

# The functions in a call that may use variables of the user's session.
user_functions <- function(x) {
  if (is.function(x)) {
    return(if (!is_packaged(x)) list(x))
  }
  if (is.list(x)) unique(unlist(lapply(unname(unclass(x)), user_functions)))
}

is_packaged <- function(fn) is.null(environment(fn)) || isNamespace(environment(fn))

# Dispatch hides these from the search for the variables that a function uses.
global_predict_methods <- function() {
  Filter(is.function, mget(ls(globalenv(), pattern = "^predict[.]"), globalenv()))
}
