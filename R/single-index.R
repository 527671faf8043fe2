#' The single-index model
#'
#' Fits y = link(x'theta) + noise by minimising the mean loss, with damped Gauss-Newton steps of
#' least norm. They stay in the row space, and for a monotone link the first aims at its inverse. So
#' if such a link lets the model interpolate, the result is the interpolator nearest `start`: from
#' zero, \eqn{X^+ link^{-1}(y)}. Otherwise the loss need not be convex, and the minimum found is a
#' local one.
#'
#' If the rows are independent, as is usual when p >= n, a response outside the link's range leaves
#' no minimum, and is an error. With more rows it is just noise, and gets a message. The shape of
#' your own link is judged from its values between -500 and 500.
#'
#' @inheritParams fit_descent
#' @param y A numeric vector. With a formula, the data frame.
#' @param link `"identity"`, `"tanh"`, `"logistic"`, `"softplus"`, `"exp"` or `"leaky_relu"` (slope
#'   0.1), or a vectorised function, which is differentiated numerically.
#' @param loss `"squared"` or `"huber"`.
#' @param start Numbers in the order of `coef()`; by default zero.
#' @param intercept `TRUE` to add a constant, which is not part of the norm, to the index.
#' @param iterations The most steps to take, a whole number. Running out is a warning.
#' @return A fit, for [predict()][predict.interpolearn_fit], `coef()` and `summary()`.
#' @examples
#' x <- matrix(rnorm(10 * 30), 10)
#' fit <- fit_single_index(x, tanh(x[, 1]), "tanh")
#' interpolates(fit)
#' @export
fit_single_index <- function(
  x,
  y,
  link = "identity",
  loss = "squared",
  start = NULL,
  intercept = FALSE,
  delta = 1,
  iterations = 200,
  ...,
  threads = NULL
) {
  data <- training_data(x, y, ..., .for = "fit_single_index")
  if (is_classification(data) || ncol(data$y) > 1) {
    abort("data", "A single-index model needs one numeric outcome.")
  }
  settings <- list(
    link = if (is.function(link)) detach_function(link) else check_choice(link, names(links)),
    loss = check_loss(loss, delta, loss_names[1:2]),
    intercept = settle_intercept(data, intercept, !missing(intercept))
  )
  job <- new_job(threads, "Fitting")
  fit <- new_fit(
    "interpolearn_single_index",
    data,
    list(settings = settings, centre = training_centre(data$x, settings$intercept, job))
  )
  start <- check_start(start %||% 0, fit$centre, settings$intercept, 1)
  space <- row_space(fit, job)
  design <- space$design
  shape <- link_shape(fit)
  check_link_range(fit, shape$range, ncol(design) >= nrow(design))
  # A trial step may leave the domain of the user's link.
  run <- suppressWarnings(cpp_gauss_newton(
    design,
    fit$y,
    linear_scores(fit, fit$x, start, job),
    core_link(fit),
    shape$monotone,
    settings$loss,
    check_count(iterations),
    job
  ))
  if (!run$converged) {
    cli::cli_warn(
      "The fit did not converge in {iterations} iteration{?s}.",
      class = "interpolearn_warning_convergence"
    )
  }
  fit$model <- list(
    slopes = start$slopes + out_of_space(fit, space, run$move, job),
    levels = start$levels + if (settings$intercept) run$move[ncol(design)] * space$constant else 0,
    iterations = run$iterations,
    converged = run$converged
  )
  fit
}

class(fit_single_index) <- c(
  "interpolearn_learner_single_index",
  "interpolearn_learner",
  "function"
)

# The open range of each, in the order of the core's codes.
links <- list(
  identity = c(-Inf, Inf),
  tanh = c(-1, 1),
  logistic = c(0, 1),
  softplus = c(0, Inf),
  exp = c(0, Inf),
  leaky_relu = c(-Inf, Inf)
)

core_link <- function(fit) {
  link <- fit$settings$link
  if (!is.function(link)) {
    return(list(code = match(link, names(links), 0L) - 1L, call = NULL))
  }
  list(code = 0L, call = function(index) {
    values <- link(c(index))
    if (!is.numeric(values) || length(values) != length(index)) {
      abort(
        "argument",
        "Your {.arg link} must give a number for each that it is given, but gave {describe_value(values)}."
      )
    }
    as.double(values)
  })
}

apply_link <- function(fit, index, job = new_job()) {
  link <- core_link(fit)
  if (is.null(link$call)) cpp_link(link, index, job) else link$call(index)
}

# The link's open `range`, and whether it is `monotone`.
link_shape <- function(fit) {
  link <- fit$settings$link
  if (!is.function(link)) {
    return(list(range = links[[link]], monotone = TRUE))
  }
  grid <- seq(-500, 500, by = 0.02)
  values <- suppressWarnings(apply_link(fit, grid))
  range <- range(values, if (all(is.na(values))) c(-Inf, Inf), na.rm = TRUE)
  # A link that still moves in the outer half of the grid is taken to be unbounded.
  inner <- range(
    values[abs(grid) < 250],
    if (all(is.na(values[abs(grid) < 250]))) 0,
    na.rm = TRUE
  )
  values <- values[is.finite(values)]
  rises <- diff(values)
  rises <- rises[abs(rises) > 1e-12 * abs(values[-1])]
  list(
    range = ifelse(
      abs(range - inner) < 0.01 * diff(inner),
      range + c(-1e-3, 1e-3) * pmin(diff(inner), 1),
      c(-Inf, Inf)
    ),
    monotone = all(rises > 0) || all(rises < 0)
  )
}

check_link_range <- function(fit, range, can_interpolate) {
  outside <- which(fit$y <= range[1] | fit$y >= range[2])
  if (length(outside) == 0) {
    return(invisible())
  }
  text <- "The response in row {outside[1]}, {signif(fit$y[outside[1]], 4)}, is not inside the link's
    range, from {round(range[1], 2)} to {round(range[2], 2)}."
  if (can_interpolate) {
    abort(
      "data",
      c(text, i = "No coefficients can fit it: rescale the response, or use another {.arg link}.")
    )
  }
  cli::cli_inform(c(text, i = "It is treated as noise."), class = "interpolearn_message_range")
}

#' @export
fit_scores.interpolearn_single_index <- function(fit, x, ..., job) {
  check_no_dots(...)
  matrix(apply_link(fit, linear_scores(fit, x, fit$model, job), job))
}

#' @export
coef.interpolearn_single_index <- function(object, ...) {
  check_no_dots(...)
  check_fit(object)
  centred_coefficients(object, object$model$slopes, object$model$levels)
}

#' @export
fit_parts.interpolearn_single_index <- function(fit) {
  c(settings = "list", centre = "double", model = "list")
}

#' @export
fit_title.interpolearn_single_index <- function(fit) {
  link <- fit$settings$link
  sprintf(
    "Single-index model, %s link, %s loss",
    if (is.function(link)) "your" else link,
    fit$settings$loss$name
  )
}

#' @export
fit_norm.interpolearn_single_index <- function(fit, ...) sqrt(sum(fit$model$slopes^2))

#' @export
fit_facts.interpolearn_single_index <- function(fit) {
  c(fit$model[c("iterations", "converged")], norm = fit_norm(fit))
}

#' @export
fit_plots.interpolearn_single_index <- function(fit) c(surface_plot(fit), list(index = plot_index))

plot_index <- function(fit, ...) {
  check_no_dots(...)
  index <- c(linear_scores(fit, fit$x, fit$model, new_job()))
  grid <- axis_grid(index, 300)
  ggplot2::ggplot(data.frame(index, y = fit$y[, 1]), ggplot2::aes(.data$index, .data$y)) +
    ggplot2::geom_line(
      data = data.frame(index = grid, y = apply_link(fit, grid)),
      colour = main_colour()
    ) +
    ggplot2::geom_point() +
    plot_theme() +
    ggplot2::labs(x = "Fitted index", y = fit$outcome$name)
}
