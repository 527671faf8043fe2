# A problem is a list of `arguments` that risk_curve() may sweep, some perhaps still NULL, and
# whatever else it needs. Its class has methods for:
# * check_arguments(problem, arguments): the arguments of one setting, checked;
# * draw_sample(problem, arguments, key, replicate): one training set.

new_problem <- function(class, arguments, ...) {
  problem <- structure(list(arguments = arguments, ...), class = c(class, "interpolearn_problem"))
  problem$arguments <- check_arguments(problem, arguments)
  problem
}

check_arguments <- function(problem, arguments) UseMethod("check_arguments")
draw_sample <- function(problem, arguments, key, replicate) UseMethod("draw_sample")

# Applies each check to the argument of its name, unless that is still left out.
check_each <- function(arguments, ...) {
  checks <- list(...)
  for (name in names(checks)) {
    if (!is.null(arguments[[name]])) arguments[[name]] <- checks[[name]](arguments[[name]], arg = name)
  }
  arguments
}

check_variance <- function(x, arg) check_number(x, 0, arg = arg)

check_problem <- function(problem) {
  if (!inherits(problem, "interpolearn_problem")) {
    abort("argument", c(
      "{.arg problem} must be a problem, not {describe_value(problem)}.",
      i = "See {.fn problem_linear} and {.fn problem_data}."
    ))
  }
}

# The problem's arguments with `changes` made, all present and checked.
complete_arguments <- function(problem, changes) {
  arguments <- problem$arguments
  arguments[names(changes)] <- changes
  arguments <- check_arguments(problem, arguments)
  absent <- Filter(function(name) is.null(arguments[[name]]), problem$required)
  if (length(absent) > 0) {
    abort("argument", "The problem lacks {.arg {absent}}: give {?it/them} there, or sweep {?it/them}.")
  }
  arguments
}

#' Draw training data from a problem
#'
#' @param object A problem, such as [problem_linear()].
#' @param nsim A whole number of independent data sets.
#' @param seed A number to seed this call alone, or `NULL` to follow [set.seed()].
#' @param ...,n Arguments of the problem to set or change, such as `p = 50`.
#' @return A list of `x` and `y`; for `nsim > 1`, a list of those. A simulated problem adds the
#'   noiseless `mean`, and a linear one `theta`. A problem on data adds the other rows, as `x_test`
#'   and `y_test`.
#' @examples
#' data <- simulate(problem_linear(n = 20, p = 50))
#' fit_linear(data$x, data$y)
#' @export
simulate.interpolearn_problem <- function(object, nsim = 1, seed = NULL, ..., n = NULL) {
  nsim <- check_count(nsim)
  # `n` is a formal argument only so that R does not take it as short for `nsim`.
  changes <- c(list(...), if (!is.null(n)) list(n = n))
  do.call(check_no_dots, changes[!rlang::names2(changes) %in% names(object$arguments)])
  arguments <- complete_arguments(object, changes)
  key <- if (is.null(seed)) draw_key() else withr::with_seed(check_count(seed, -Inf), draw_key())
  samples <- lapply(seq_len(nsim), function(r) draw_sample(object, arguments, key, r))
  if (nsim == 1) samples[[1]] else samples
}

#' @export
print.interpolearn_problem <- function(x, ...) {
  show <- function(value) if (is.null(value)) "(not set)" else describe_value(value)
  shown <- Filter(Negate(is.null), x$arguments)
  shown[setdiff(x$required, names(shown))] <- list(NULL)
  writeLines(c(x$title, paste0("  ", format(names(shown)), "  ", vapply(shown, show, ""))))
  invisible(x)
}
