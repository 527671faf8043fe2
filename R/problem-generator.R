#' A problem from your own generator
#'
#' Each replicate calls `generate` once, for its training and test rows together, with R's generator
#' set to a stream of its own. The truth should be the same in every call: if it is drawn inside
#' `generate`, the risk is still right, but the split into bias and variance is not.
#'
#' @param generate A function whose first argument is a number of independent rows. It returns a
#'   list of `x` (a matrix, data frame or vector), `y`, and perhaps the `mean` of y given x (for
#'   classes, a matrix of probabilities). With `mean` the risk is the excess risk; without, the test
#'   loss.
#' @param n A whole number of training rows. Leave it out if [risk_curve()] sweeps it.
#' @param ... Other arguments of `generate`. Any of its arguments can be swept.
#' @return A problem, for [risk_curve()] and [simulate()][simulate.interpolearn_problem].
#' @examples
#' heavy_noise <- function(n, df = 3) {
#'   x <- matrix(rnorm(n * 5), n)
#'   list(x = x, y = x[, 1] + rt(n, df), mean = x[, 1])
#' }
#' risk_curve(problem_generator(heavy_noise, n = 30), over = list(df = c(3, 30)))
#' @export
problem_generator <- function(generate, n = NULL, ...) {
  if (!is.function(generate)) {
    abort("argument", "{.arg generate} must be a function, not {describe_value(generate)}.")
  }
  given <- list(...)
  own <- names(formals(generate))[-1]
  if (!"..." %in% own) {
    do.call(check_no_dots, given[!rlang::names2(given) %in% own])
  }
  arguments <- c(
    list(n = n),
    given,
    rlang::rep_named(setdiff(own, c("...", "n", names(given))), list(NULL))
  )
  new_problem(
    "interpolearn_problem_generator",
    arguments,
    generate = generate,
    required = "n",
    title = "A problem from a generator"
  )
}

#' @export
check_arguments.interpolearn_problem_generator <- function(problem, arguments) {
  check_each(arguments, n = check_count)
}

#' @export
sampler.interpolearn_problem_generator <- function(problem, arguments) {
  n <- arguments[["n"]]
  others <- Filter(Negate(is.null), arguments[names(arguments) != "n"])
  function(key, replicate, test_size) {
    # Every `n` of a sweep takes its rows from the same call.
    pool <- max(n, problem$most_rows)
    seed_user_code(key, replicate, "problem")
    drawn <- check_generated(
      do.call(problem$generate, c(list(pool + test_size), others)),
      pool + test_size
    )
    part <- function(rows) lapply(drawn, vctrs::vec_slice, rows)
    list(
      train = part(seq_len(n)),
      test = if (test_size > 0) part(pool + seq_len(test_size)),
      unexplained = 0
    )
  }
}

check_generated <- function(drawn, rows) {
  parts <- if (is.list(drawn)) as.list(drawn)[intersect(c("x", "y", "mean"), names(drawn))]
  if (!all(c("x", "y") %in% names(parts)) || any(vapply(parts, NROW, 1) != rows)) {
    abort(
      "argument",
      "{.arg generate} must return a list of {.field x} and {.field y}, with {rows} rows each."
    )
  }
  if (!is.data.frame(parts$x) && is.null(colnames(parts$x))) {
    parts$x <- name_columns(as.matrix(parts$x))
  }
  encoded <- encode_outcome(parts$y, "y", rows)
  parts$y <- training_outcome(encoded)
  if (
    !is.null(parts$mean) && length(check_numbers(parts$mean, arg = "mean")) != length(encoded$y)
  ) {
    abort("argument", "{.field mean} needs a column for each output or class of {.field y}.")
  }
  parts
}
