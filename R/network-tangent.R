#' A network's own tangent kernel, and its linearisation
#'
#' `empirical_ntk()` is the inner product of two rows' gradients in the parameters; for the
#' mean-field parametrisation, times the width. `linearization()` predicts as the network would
#' under gradient flow on the squared loss, if that kernel stayed as it is at the start: \eqn{f_0(z)
#' + \Theta_{zX} \Theta_{XX}^{-1} (I - e^{-t \Theta_{XX} / n}) (y - f_0(X))}.
#'
#' @param fit A fit from [fit_network()].
#' @param newdata Rows as for `predict()`; by default the training rows.
#' @param iteration A whole number: 0 for the start, or `NULL` for the end.
#' @param output A whole number: which of several outputs.
#' @param time A number, which may be `Inf`. By default the step times the iterations, which suits
#'   gradient descent and SGD.
#' @param threads A whole number, or `NULL`.
#' @return A matrix with a row for each row of `newdata` and a column for each training row; or
#'   scores as from `predict()`.
#' @examples
#' fit <- fit_network(1:4 / 4, c(1, 0, 1, 1), width = 2000, iterations = 100)
#' empirical_ntk(fit) - empirical_ntk(fit, iteration = 0)
#' cbind(predict(fit), linearization(fit))
#' @export
empirical_ntk <- function(fit, newdata = NULL, iteration = NULL, output = 1, threads = NULL) {
  job <- new_job(threads)
  theta <- network_at(fit, iteration, job)
  output <- check_count(output, max = utils::tail(fit$shape$sizes, 1))
  on_new_rows(fit, newdata, function(x) {
    fit$shape$rate * tangent_kernel(fit$shape, theta, x, fit$x, job, output)
  })
}

# With several outputs, a block of rows and of columns for each.
tangent_kernel <- function(shape, theta, x, z, job, outputs = 1L) {
  stack <- function(x) x[rep(seq_len(nrow(x)), length(outputs)), , drop = FALSE]
  which <- c(rep(outputs, each = nrow(x)), rep(outputs, each = nrow(z))) - 1L
  cpp_tangent_kernel(
    with_calls(shape),
    theta,
    rbind(stack(x), stack(z)),
    which,
    nrow(x) * length(outputs),
    job
  )
}

#' @rdname empirical_ntk
#' @export
linearization <- function(fit, newdata = NULL, time = NULL, threads = NULL) {
  job <- new_job(threads)
  theta <- network_at(fit, 0, job)
  if (fit$settings$loss$name != "squared") {
    abort("unsupported", "The linearised flow is for the squared loss.")
  }
  if (is.null(time) && !fit$settings$method %in% c("gd", "sgd")) {
    abort("argument", "This method's iterations have no time of the flow: give {.arg time}.")
  }
  time <- check_number(
    time %||% (fit$settings$step * max(fit$run$kept)),
    0,
    infinite = TRUE,
    arg = "time"
  )
  shape <- fit$shape
  kernel <- function(x) {
    shape$rate * tangent_kernel(shape, theta, x, fit$x, job, seq_len(ncol(fit$y)))
  }
  left <- cbind(c(fit$y - network_outputs(shape, theta, fit$x, job)))
  dual <- flow_solver(kernel(fit$x), job)(left, time / nrow(fit$x))
  shape_outputs(
    on_new_rows(fit, newdata, function(x) {
      network_outputs(shape, theta, x, job) + c(kernel(x) %*% dual)
    }),
    fit
  )
}
