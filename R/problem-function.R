#' Simulated regression and classification
#'
#' `problem_regression()` has \eqn{y = f(x) + \epsilon}{y = f(x) + e}, with Gaussian noise.
#' `problem_classification()` draws a class with the probabilities `prob`. Its excess risk is the
#' squared distance of the scores from those probabilities, summed over the classes.
#'
#' @param n,d Whole numbers: the rows and the predictors. Leave out one that [risk_curve()] sweeps.
#' @param f A function that takes the matrix of rows and gives a number for each; or one number.
#' @param prob The probability of class `"1"` against class `"0"`: a function like `f`, or one
#'   number. For more classes, a function that gives a matrix with a column for each.
#' @param noise A number: the variance of the noise.
#' @param design A string: `"uniform"` on the unit cube, standard `"gaussian"`, or uniform on the
#'   `"sphere"` of radius `sqrt(d)`.
#' @return A problem, for [risk_curve()] and [simulate()][simulate.interpolearn_problem].
#' @examples
#' problem_regression(n = 100, d = 2, f = \(x) sin(6 * x[, 1]) * x[, 2], noise = 0.1)
#' problem_classification(n = 100, d = 2, prob = \(x) x[, 1])
#' @export
problem_regression <- function(n = NULL, d = 1, f = rowMeans, noise = 1, design = "uniform") {
  arguments <- list(n = n, d = d, f = f, noise = noise, design = design)
  new_function_problem("interpolearn_problem_regression", arguments, "A simulated regression")
}

#' @rdname problem_regression
#' @export
problem_classification <- function(n = NULL, d = 1, prob = rowMeans, design = "uniform") {
  arguments <- list(n = n, d = d, prob = prob, design = design)
  new_function_problem(
    "interpolearn_problem_classification",
    arguments,
    "A simulated classification"
  )
}

new_function_problem <- function(class, arguments, title) {
  new_problem(
    c(class, "interpolearn_problem_function"),
    arguments,
    required = names(arguments),
    defaults = list(intercept = FALSE, empty = 0),
    title = title
  )
}

#' @export
check_arguments.interpolearn_problem_function <- function(problem, arguments) {
  check_each(
    arguments,
    n = check_count,
    d = check_count,
    f = function_or(check_number),
    noise = check_variance,
    prob = function_or(check_number, 0, 1),
    design = one_of("uniform", "gaussian", "sphere")
  )
}

# Rows of the design, their standard normal `noise`, and the `values` of the user's function.
draw_function_rows <- function(arguments, name, rows, key, stream) {
  law <- design_law(if (arguments$design == "uniform") "uniform" else "gaussian")
  drawn <- cpp_draw_rows(rows, arguments$d, law, key, stream, new_job())
  x <- name_columns(drawn$x)
  if (arguments$design == "sphere") {
    x <- x / sqrt(rowMeans(x^2))
  }
  f <- arguments[[name]]
  seed_user_code(key, stream, "problem")
  values <- if (is.function(f)) f(x) else rep(f, rows)
  if (NROW(values) != rows || (name == "f" && NCOL(values) != 1)) {
    abort(
      "argument",
      c(
        "{.arg {name}} must give one value for each row, but gave {length(values)} for {rows} rows.",
        i = "It gets the whole matrix: write {.code x[, 1]}, or give a number for a constant."
      )
    )
  }
  list(x = x, noise = c(drawn$noise), values = if (is.logical(values)) values + 0 else values)
}

#' @export
sampler.interpolearn_problem_regression <- function(problem, arguments) {
  independent_sampler(arguments$n, function(rows, key, stream) {
    drawn <- draw_function_rows(arguments, "f", rows, key, stream)
    mean <- check_numbers(drawn$values, arg = "f(x)")
    list(x = drawn$x, y = mean + sqrt(arguments$noise) * drawn$noise, mean = mean)
  })
}

#' @export
sampler.interpolearn_problem_classification <- function(problem, arguments) {
  independent_sampler(arguments$n, function(rows, key, stream) {
    drawn <- draw_function_rows(arguments, "prob", rows, key, stream)
    prob <- matrix(check_numbers(drawn$values, 0, 1, arg = "prob(x)"), rows)
    levels <- if (ncol(prob) == 1) c("0", "1") else colnames(drawn$values) %||% seq_len(ncol(prob))
    if (ncol(prob) == 1) {
      prob <- cbind(1 - prob, prob)
    }
    if (any(abs(rowSums(prob) - 1) > 1e-8)) {
      abort("argument", "Each row of {.arg prob(x)} must add up to 1.")
    }
    thresholds <- prob %*% outer(seq_along(levels), seq_along(levels)[-1], "<")
    class <- 1 + rowSums(thresholds < stats::pnorm(drawn$noise))
    list(x = drawn$x, y = factor(levels[class], levels), mean = `colnames<-`(prob, levels))
  })
}
