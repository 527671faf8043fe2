#' A problem made of your own data
#'
#' Each replicate trains on `n` random rows and `p` random columns, and tests on all the rows that
#' it did not draw. Within a replicate the draws are nested: a larger `n` or `p` adds to a smaller.
#' Duplicated rows can fall on both sides of the split, so remove them first if that would flatter
#' an interpolating fit.
#'
#' @inheritParams fit_linear
#' @param n A whole number of training rows, fewer than the data have. Leave it out if
#'   [risk_curve()] sweeps it.
#' @param p A whole number of columns, counted after factors are encoded; by default all.
#' @return A problem, for [risk_curve()] and [simulate()][simulate.interpolearn_problem].
#' @examples
#' problem <- problem_data(mpg ~ ., mtcars, n = 8)
#' risk_curve(problem, over = list(p = 1:10))
#' @export
problem_data <- function(x, y, n = NULL, p = NULL, ...) {
  data <- training_data(x, y, ...)
  if (nrow(data$x) < 2) {
    abort("data", "The data need a row to train on and a row to test on.")
  }
  new_problem(
    "interpolearn_problem_data",
    list(n = n, p = p %||% ncol(data$x)),
    data = data,
    variance = sum(apply(data$y, 2, stats::var)),
    required = c("n", "p"),
    title = sprintf("Data with %d rows and %d predictors", nrow(data$x), ncol(data$x))
  )
}

#' @export
check_arguments.interpolearn_problem_data <- function(problem, arguments) {
  size <- dim(problem$data$x)
  if (is.numeric(arguments[["n"]]) && isTRUE(arguments[["n"]] >= size[1])) {
    abort(
      "argument",
      "{.arg n} is {arguments$n}, which leaves none of the {size[1]} rows to test on."
    )
  }
  check_each(arguments, n = check_count, p = function(x, arg) {
    check_count(x, max = size[2], arg = arg)
  })
}

#' @export
null_risk.interpolearn_problem_data <- function(problem, arguments) problem$variance

#' @export
sampler.interpolearn_problem_data <- function(problem, arguments) {
  data <- problem$data
  names <- design_names(data$layout)
  outcome <- training_outcome(data)
  function(key, replicate, test_size) {
    orders <- cpp_draw_orders(nrow(data$x), ncol(data$x), key, replicate)
    columns <- sort(orders$columns[seq_len(arguments$p)])
    part <- function(rows) {
      x <- `dimnames<-`(data$x[rows, columns, drop = FALSE], list(NULL, names[columns]))
      list(x = x, y = vctrs::vec_slice(outcome, rows))
    }
    train <- seq_len(arguments$n)
    list(train = part(orders$rows[train]), test = part(orders$rows[-train]), unexplained = 0)
  }
}
