#' Kernel regression at any time of training
#'
#' Under gradient flow on the squared loss, infinitely wide networks predict \eqn{f_0(z) + A (y -
#' f_0(X))}, with \eqn{A = \Theta_{zX} \Theta_{XX}^{-1} (I - e^{-t \Theta_{XX} / n})}. Over their
#' random starts the mean is Ay, and the covariance is that of \eqn{f_0(z) - A f_0(X)}, where
#' \eqn{f_0} has [kernel_nngp()] as its covariance. Even at infinite time this is not the posterior
#' of a Gaussian process.
#'
#' That is the fit with `intercept = FALSE`. An intercept is a further bias that is trained
#' infinitely fast. The mean serves for any kernel, and the spread for [kernel_ntk()].
#'
#' @param object A fit from [fit_kernel()].
#' @param newdata Rows to predict; by default the training rows.
#' @param type `"response"` or `"score"`; or for the spread of the networks `"sd"`, `"interval"` or
#'   `"covariance"`.
#' @param time Numbers of at least 0, which share one decomposition; one for a spread. By default
#'   the end of training.
#' @param level A number: the share of the networks inside the interval.
#' @param ... Otherwise as for [predict.interpolearn_fit()], such as `lambda`.
#' @param threads A whole number, or `NULL`.
#' @return As for [predict.interpolearn_fit()] and [fit_gp()]. Several times give a column each.
#' @examples
#' fit <- fit_kernel(c(-1, 0, 1), c(1, 0, 2), kernel_ntk(), intercept = FALSE)
#' predict(fit, 0.5, time = c(1, 10, Inf))
#' predict(fit, 0.5, "interval", time = 10)
#' @export
predict.interpolearn_kernel_fit <- function(
  object,
  newdata = NULL,
  type = "response",
  ...,
  time = NULL,
  level = 0.95,
  threads = NULL
) {
  if (!isTRUE(type %in% c("sd", "interval", "covariance"))) {
    return(predict.interpolearn_fit(object, newdata, type, ..., time = time, threads = threads))
  }
  check_no_dots(...)
  check_fit(object)
  if (object$kernel$type != "ntk") {
    abort(
      "unsupported",
      "Only a fit with {.fn kernel_ntk} has a spread: see {.fn fit_gp} for a posterior."
    )
  }
  if (type == "interval" && ncol(object$y) > 1) {
    abort(
      "unsupported",
      'An interval needs one numeric outcome. The outputs share {.code type = "sd"}.'
    )
  }
  time <- check_number(time %||% Inf, 0, infinite = TRUE, arg = "time")
  job <- new_job(threads, "Predicting")
  describe_spread(
    object,
    newdata,
    type,
    level,
    job,
    function(x, full) ensemble_spread(object, x, time, full, job),
    time = time
  )
}

#' @export
fit_scores.interpolearn_kernel_fit <- function(fit, x, ..., time = NULL, job) {
  if (is.null(time)) {
    return(fit_scores.interpolearn_ridge(fit, x, ..., job = job))
  }
  check_no_dots(...)
  time <- check_numbers(time, 0, infinite = TRUE)
  flow <- kernel_flow(fit, job)
  models <- lapply(time, function(t) flow(fit$y, t))
  scores <- ridge_product(fit, x, do.call(cbind, lapply(models, `[[`, "dual")), job)
  scores <- scores + rep(unlist(lapply(models, `[[`, "levels")), each = nrow(x))
  if (ncol(fit$y) == 1 && length(time) > 1) {
    colnames(scores) <- time
  }
  scores
}

# How far gradient flow has come along each direction (rows) at each time (columns).
flow_filters <- function(rates, times) -expm1(-outer(rates, times)) / rates

# The function (b, t) -> K^-1 (I - exp(-t K)) b. Directions that K does not see are left out.
flow_solver <- function(gram, job) {
  spectrum <- cpp_spectrum(gram, diag(nrow(gram)), job)
  seen <- spectrum$values > nrow(gram) * .Machine$double.eps * max(spectrum$values)
  rates <- spectrum$values[seen]
  vectors <- spectrum$coordinates[, seen, drop = FALSE]
  rows <- t(vectors)
  function(b, time) multiply(vectors, multiply(rows, b, job) * c(flow_filters(rates, time)), job)
}

# The function (y, time) -> the dual coefficients and levels of the fit to y.
kernel_flow <- function(fit, job) {
  if (fit$lambda != 0) {
    abort("argument", "Training in time has no penalty: fit with {.code lambda = 0}.")
  }
  gram <- cpp_kernel_matrix(core_kernel(fit), fit$x, fit$x, job)
  n <- nrow(gram)
  intercept <- fit$settings$intercept
  means <- intercept * colMeans(gram)
  solver <- flow_solver(gram - means - rep(means, each = n) + mean(means), job)
  centred <- function(y) y - rep(intercept * colMeans(y), each = n)
  function(y, time) {
    dual <- centred(solver(centred(y), time / n))
    list(dual = dual, levels = unname(intercept * colMeans(y) - colSums(dual * means)))
  }
}

# The covariance of the infinite networks at the rows x, or if not `full` its diagonal.
ensemble_spread <- function(fit, x, time, full, job) {
  n <- nrow(fit$x)
  require_doubles(5 * nrow(x) * as.double(n + full * nrow(x)), "Predict fewer rows at a time.")
  prior <- function(x, z) {
    cpp_kernel_matrix(with_calls(network_kernel("nngp", fit$kernel)), x, z, job)
  }
  model <- kernel_flow(fit, job)(diag(n), time)
  weights <- ridge_product(fit, x, model$dual, job) + rep(model$levels, each = nrow(x))
  half <- multiply(weights, prior(fit$x, fit$x), job) / 2 - prior(x, fit$x)
  if (full) {
    cross <- multiply(half, t(weights), job)
    covariance <- prior(x, x) + cross + t(cross)
    diag(covariance) <- pmax(diag(covariance), 0)
    return(covariance)
  }
  own <- lapply(split(seq_len(nrow(x)), seq_len(nrow(x)) %/% 64), function(rows) {
    block <- x[rows, , drop = FALSE]
    diag(prior(block, block))
  })
  pmax(unlist(own, use.names = FALSE) + 2 * rowSums(half * weights), 0)
}
