# A problem is a list of `arguments` that risk_curve() may sweep, some perhaps still NULL, and
# whatever else it needs. Its class has methods for:
# * check_arguments(problem, arguments): those that are given, checked;
# * sampler(problem, arguments): for one setting, a function(key, replicate, test_size) that gives a
#   `train` and a `test` sample. A sample has `x`, `y` and, if it is known, the `mean` of y (for
#   classes, their probabilities). `unexplained` is the part of the risk that no learner can remove.
# * null_risk(problem, arguments), unless a sample should estimate it.
# Its `defaults` are the lectures' settings, for the learners that take them.

new_problem <- function(class, arguments, ...) {
  problem <- structure(list(arguments = arguments, ...), class = c(class, "interpolearn_problem"))
  problem$arguments <- check_arguments(problem, arguments)
  problem
}

check_arguments <- function(problem, arguments) UseMethod("check_arguments")
sampler <- function(problem, arguments) UseMethod("sampler")

# The risk of ignoring the predictors.
null_risk <- function(problem, arguments) UseMethod("null_risk")

#' @export
null_risk.default <- function(problem, arguments) {
  test <- sampler(problem, arguments)(c(0, 0), 0, 4000)$test
  sum(apply(sample_target(test), 2, stats::var))
}

# What predictions on a sample are compared with, as a matrix.
sample_target <- function(sample) {
  if (is.null(sample$mean)) outcome_matrix(sample$y) else as.matrix(sample$mean)
}

outcome_matrix <- function(y) {
  if (is.factor(y)) indicators(as.integer(y), nlevels(y)) else as.matrix(y)
}

# A sampler from `draw(rows, key, stream)`. The test rows of a replicate have a stream of their own.
independent_sampler <- function(n, draw, unexplained = 0) {
  function(key, replicate, test_size) {
    list(
      train = draw(n, key, replicate),
      test = if (test_size > 0) draw(test_size, key, -1 - replicate),
      unexplained = unexplained
    )
  }
}

name_columns <- function(x) `dimnames<-`(x, list(NULL, paste0("x", seq_len(ncol(x)))))

# Points R's generator at a stream of one replicate, for the user's own code. The caller restores
# it.
seed_user_code <- function(key, replicate, use = c("learner", "problem")) {
  lecuyer_inversion_rejection <- 10407L
  words <- cpp_seed_words(key, replicate, match(use[1], c("learner", "problem")))
  assign(".Random.seed", c(lecuyer_inversion_rejection, words), envir = globalenv())
}

# Applies each check to the argument of its name, if that is given.
check_each <- function(arguments, ...) {
  checks <- list(...)
  for (name in intersect(names(checks), names(arguments))) {
    if (!is.null(arguments[[name]])) {
      arguments[[name]] <- checks[[name]](arguments[[name]], arg = name)
    }
  }
  arguments
}

check_variance <- function(x, arg) check_number(x, 0, arg = arg)

function_or <- function(check, ...) {
  function(x, arg) if (is.function(x)) x else check(x, ..., arg = arg)
}

one_of <- function(...) function(x, arg) check_choice(x, c(...), arg)

check_problem <- function(problem) {
  if (!inherits(problem, "interpolearn_problem")) {
    abort(
      "argument",
      c(
        "{.arg problem} must be a problem, not {describe_value(problem)}.",
        i = "See {.fn problem_linear}, {.fn problem_regression} and {.fn problem_data}."
      )
    )
  }
}

# The problem's arguments with `changes` made, all present and checked.
complete_arguments <- function(problem, changes) {
  arguments <- problem$arguments
  arguments[names(changes)] <- check_arguments(problem, changes)
  absent <- Filter(function(name) is.null(arguments[[name]]), problem$required)
  if (length(absent) > 0) {
    abort(
      "argument",
      "The problem lacks {.arg {absent}}: give {?it/them} there, or sweep {?it/them}."
    )
  }
  arguments
}

#' Draw training data from a problem
#'
#' @param object A problem, such as [problem_linear()].
#' @param nsim A whole number of independent data sets. They are the first replicates of a
#'   [risk_curve()] made from the same seed.
#' @param seed A number to seed this call alone, or `NULL` to follow [set.seed()].
#' @param ...,n Arguments of the problem to set or change, such as `p = 50`.
#' @return A list of `x` and `y`; for `nsim > 1`, a list of those. A simulated problem adds the
#'   `mean` of y given x (for classes, their probabilities), and a linear one `theta`. A problem on
#'   data adds the other rows, as `x_test` and `y_test`.
#' @examples
#' data <- simulate(problem_linear(n = 20, p = 50))
#' fit_linear(data$x, data$y)
#' @export
simulate.interpolearn_problem <- function(object, nsim = 1, seed = NULL, ..., n = NULL) {
  nsim <- check_count(nsim)
  # `n` is a formal argument only so that R does not take it as short for `nsim`.
  changes <- c(list(...), if (!is.null(n)) list(n = n))
  do.call(check_no_dots, changes[!rlang::names2(changes) %in% names(object$arguments)])
  draw <- sampler(object, complete_arguments(object, changes))
  key <- if (is.null(seed)) draw_key() else withr::with_seed(check_count(seed, -Inf), draw_key())
  samples <- withr::with_preserve_seed(lapply(seq_len(nsim), function(replicate) {
    drawn <- draw(key, replicate, 0)
    c(drawn$train, if (!is.null(drawn$test)) list(x_test = drawn$test$x, y_test = drawn$test$y))
  }))
  if (nsim == 1) samples[[1]] else samples
}

#' @export
print.interpolearn_problem <- function(x, ...) {
  show <- function(value) if (is.null(value)) "(not set)" else value_label(value)
  shown <- Filter(Negate(is.null), x$arguments)
  shown[setdiff(x$required, names(shown))] <- list(NULL)
  writeLines(c(x$title, paste0("  ", format(names(shown)), "  ", vapply(shown, show, ""))))
  invisible(x)
}
