# A job has a `title`, a function that makes its `data`, `ours`, its `peers`, and perhaps its own
# test that two answers `agree`. A contender is made by timed(), or names a function in peer.py.

`%||%` <- function(a, b) if (is.null(a)) b else a

# Only `run` is timed, and its time is divided by `per`. It gets the result of `prepare`.
timed <- function(run, answer = function(result, data) result, prepare = identity, per = 1) {
  list(run = run, answer = answer, prepare = prepare, per = per)
}

# For a job that compares the megabytes of the results, in place of the seconds.
weighed <- function(...) c(timed(...), weigh = TRUE)

# For a yardstick that is this package itself.
ours_too <- function(...) c(timed(...), own = TRUE)

# The median of at least three runs and three seconds, after one run to warm up. For a first look,
# set BENCHMARK_SECONDS to a smaller number of both.
measure <- function(contender, data) {
  if (isTRUE(contender$weigh)) {
    fit <- contender$run(data)
    return(list(
      seconds = as.double(utils::object.size(fit)) / 1e6,
      answer = contender$answer(fit, data)
    ))
  }
  input <- contender$prepare(data)
  result <- contender$run(input)
  seconds <- numeric()
  least <- as.double(Sys.getenv("BENCHMARK_SECONDS", 3))
  while (length(seconds) < least || sum(seconds) < least) {
    started <- Sys.time()
    result <- contender$run(input)
    seconds <- c(seconds, as.double(Sys.time() - started, units = "secs"))
  }
  list(
    seconds = stats::median(seconds) / contender$per,
    answer = as.double(contender$answer(result, data))
  )
}

agree_closely <- function(ours, theirs, data) all.equal(ours, theirs, tolerance = 1e-6)

gaussian <- function(n, p) matrix(stats::rnorm(n * p), n, p)

jobs <- list()
for (family in dir(here, "^jobs-", full.names = TRUE)) {
  source(family)
}
