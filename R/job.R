# Facts about the machine that are slow to ask for.
machine <- new.env(parent = emptyenv())

default_threads <- function() {
  situation <- list(Sys.getpid(), getOption("mc.cores"))
  if (!identical(machine$situation, situation)) {
    machine$cores <- as.integer(parallelly::availableCores())
    machine$situation <- situation
  }
  machine$cores
}

check_threads <- function(threads) {
  threads <- threads %||% getOption("interpolearn.threads") %||% default_threads()
  check_count(threads)
}

memory_limit <- function() {
  limit <- getOption("interpolearn.max_memory")
  if (!is.null(limit)) {
    return(check_number(limit, 0, above = TRUE, infinite = TRUE, arg = "interpolearn.max_memory"))
  }
  machine$memory <- machine$memory %||% ps::ps_system_memory()$total
  0.8 * machine$memory
}

# What a call into the core may use, and how it reports back. The progress bar counts to
# `steps` if that is known, and closes when the function at `frame` returns.
new_job <- function(threads = NULL, label = "Working", steps = NA, frame = parent.frame()) {
  force(frame)
  list(
    threads = check_threads(threads),
    memory = memory_limit(),
    report = progress_reporter(label, steps, frame),
    fail = function(kind, message) abort(kind, "{message}")
  )
}

# The bar is made only once it is due, since making one costs more than a small fit.
progress_reporter <- function(label, steps, frame) {
  started <- unclass(Sys.time())
  bar <- NULL
  function(done) {
    opening <- is.null(bar)
    if (opening) {
      if (unclass(Sys.time()) - started < getOption("cli.progress_show_after", 2)) {
        return(invisible())
      }
      bar <<- cli::cli_progress_bar(
        label,
        total = steps,
        format = if (is.na(steps)) "{cli::pb_spin} {cli::pb_name}",
        current = FALSE,
        auto_terminate = FALSE,
        .envir = frame
      )
    }
    cli::cli_progress_update(set = floor(done), id = bar, force = opening, .envir = frame)
  }
}

# Refuses at once to hold `count` doubles beyond the memory limit.
require_doubles <- function(count, alternative) {
  if (8 * count > memory_limit()) cpp_require_doubles(count, alternative, new_job(1))
}

# One draw from R's generator, from which the core derives all of a call's streams.
draw_key <- function() floor(stats::runif(2) * 2^32)
