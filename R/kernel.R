#' Kernel interpolation and kernel ridge regression
#'
#' With `lambda = 0`, the function of least norm in the kernel's Hilbert space that passes through
#' the data: \eqn{f(z) = b_0 + \sum_i a_i k(z, x_i)}, with \eqn{(K + n\lambda I) a = y - b_0}.
#' Paths, leave-one-out and classes are as in [fit_linear()]. scikit-learn's `alpha` is `n *
#' lambda`.
#'
#' kernlab scales the predictors by default, and this does not. Its Gaussian `sigma` is
#' `1 / (2 * bandwidth^2)`, and the `var` of its `gausspr()` is `n * lambda`.
#'
#' A kernel matrix is often singular to within rounding. The fit is then the least-squares solution
#' of least norm on its numerical rank, which `summary()` reports; no ridge is added. Such a fit
#' reproduces a smooth outcome accurately, but cannot interpolate noise. A `lambda` below about
#' 1e-14 of the kernel's values is itself lost in rounding, and is applied on that rank. The Laplace
#' kernel is much better conditioned than the Gaussian.
#'
#' Fitting takes time \eqn{n^3} and memory \eqn{n^2}. Prediction goes tile by tile. For more rows
#' than that allows, see [fit_features()].
#'
#' @inheritParams fit_linear
#' @param kernel A kernel, such as [kernel_gaussian()], or a function.
#' @param bandwidth `NULL` to keep the kernel's own. Otherwise a number, or `"loo"` to choose it by
#'   leave-one-out, between 1/64 and 16 times the median distance.
#' @return A fit, with the methods listed in [fit_linear()]. `coef()` gives the intercept and then
#'   \eqn{a}; the `norm` of its summary is the RKHS norm. `$kernel` is the kernel, with the
#'   bandwidth that was used.
#' @examples
#' x <- seq(0, 1, length.out = 30)
#' y <- sin(6 * x) + rnorm(30, sd = 0.2)
#' autoplot(fit_kernel(x, y, kernel_laplace()))
#' summary(fit_kernel(x, y, lambda = "loo", bandwidth = "loo"))
#' @export
fit_kernel <- function(
  x,
  y,
  kernel = kernel_gaussian(),
  lambda = 0,
  intercept = TRUE,
  bandwidth = NULL,
  ...,
  threads = NULL
) {
  data <- training_data(x, y, ..., .for = "fit_kernel")
  kernel_fit(
    data,
    kernel,
    lambda,
    settle_intercept(data, intercept, !missing(intercept)),
    bandwidth,
    new_job(threads, "Fitting")
  )
}

class(fit_kernel) <- c("interpolearn_learner_kernel", "interpolearn_learner", "function")

kernel_fit <- function(data, kernel, lambda, intercept, bandwidth, job) {
  lambda <- check_lambda(lambda)
  kernel <- set_bandwidth(as_kernel(kernel), check_bandwidth(bandwidth, "loo"), "loo")
  fit <- new_kernel_fit(data, intercept)
  solve_with <- function(kernel) {
    fit$kernel <- kernel
    if (length(lambda) == 0) {
      rows <- sample_rows(data$x, job)
      sample <- if (kernel$type == "precomputed") {
        data$x[rows, rows, drop = FALSE]
      } else {
        data$x[rows, , drop = FALSE]
      }
      lambda <- penalty_grid(cpp_kernel_matrix(with_calls(kernel), sample, sample, job))
    }
    solve_ridge(fit, lambda, job)
  }
  if (!asks_for(kernel, "loo")) {
    return(solve_with(centre_linear(settle_kernel(kernel, data, job), data$x, intercept)))
  }
  check_can_leave_out(nrow(data$x))
  solve_with(best_bandwidth(kernel, data, job, "loo", function(candidate) {
    fit$kernel <- candidate
    min(
      if (length(lambda) == 1) {
        ridge_core(fit, lambda, TRUE, job)$path[, "loo"]
      } else {
        solve_with(candidate)$path$loo
      }
    )
  }))
}

new_kernel_fit <- function(data, intercept, class = NULL) {
  require_doubles(
    as.double(nrow(data$x))^2,
    "For this many rows, use `fit_features()`, which streams them."
  )
  new_fit(
    c(class, "interpolearn_kernel_fit", "interpolearn_ridge"),
    data,
    list(settings = list(intercept = intercept))
  )
}

# With an intercept, a linear kernel's fit does not depend on the origin, and large offsets would
# cost it its digits.
centre_linear <- function(kernel, x, intercept) {
  if (intercept && kernel$name == "linear") {
    kernel$centre <- colMeans(x)
  }
  kernel
}

#' @export
fit_parts.interpolearn_kernel_fit <- function(fit) c(NextMethod(), kernel = "list")

# The kernel as the core takes it. A matrix of another type would be converted, and not outlive
# that.
core_kernel <- function(fit) {
  for (part in kernel_parts(fit$kernel)) {
    check_intact(part$type != "forest" || is.double(part$domain))
  }
  with_calls(fit$kernel)
}

#' @export
ridge_core.interpolearn_kernel_fit <- function(fit, lambda, assessed, job, ...) {
  check_no_dots(...)
  # A process keeps its factor, since every standard deviation needs it.
  factored <- inherits(fit, "interpolearn_gp") && is.null(fit[["model"]])
  cpp_kernel_fit(
    core_kernel(fit),
    fit$x,
    fit$y,
    lambda,
    fit$settings$intercept,
    assessed,
    factored,
    job
  )
}

#' @export
ridge_product.interpolearn_kernel_fit <- function(fit, x, coefficients, job) {
  cpp_kernel_times(core_kernel(fit), fit$x, x, coefficients, job)
}

#' @export
fit_title.interpolearn_kernel_fit <- function(fit) {
  paste0(
    if (fit$lambda == 0) "Interpolation, " else "Ridge regression, ",
    format(fit$kernel),
    describe_penalty(fit)
  )
}

#' @export
coef.interpolearn_kernel_fit <- function(object, ...) {
  check_fit(object)
  model <- ridge_model_at(object, ..., job = new_job())
  ridge_coef(object, model, model$levels, paste0("row", seq_len(nrow(object$x))))
}

kernel_queries <- function(fit, x, what, job, lambda = NULL) {
  cpp_kernel_queries(
    core_kernel(fit),
    fit$x,
    x,
    one_lambda(fit, lambda),
    fit$settings$intercept,
    what,
    as.list(if (is.null(lambda)) fit$model[["factored"]]),
    job
  )
}

#' @export
smoother_weights.interpolearn_kernel_fit <- function(
  fit,
  newdata = NULL,
  lambda = NULL,
  ...,
  threads = NULL
) {
  check_no_dots(...)
  job <- new_job(threads)
  on_new_rows(fit, newdata, function(x) kernel_queries(fit, x, "weights", job, lambda))
}

#' @export
fit_facts.interpolearn_kernel_fit <- function(fit) {
  core <- assess_ridge(fit)
  rank <- if (fit$lambda == 0) core$rank else ridge_core(fit, 0, FALSE, new_job())$rank
  c(
    list(lambda = fit$lambda),
    if (is.numeric(fit$kernel$bandwidth)) fit$kernel["bandwidth"],
    list(rank = rank),
    ridge_facts(fit, core)
  )
}

#' @export
curve_plan.interpolearn_learner_kernel <- function(learner, sweep) {
  # A bandwidth chosen for the whole path would not be the one chosen for each penalty.
  tuned <- function(value) {
    identical(value, "loo") || (inherits(value, "interpolearn_kernel") && asks_for(value, "loo"))
  }
  if (
    !any(vapply(c(learner_values(sweep, "bandwidth"), learner_values(sweep, "kernel")), tuned, NA))
  ) {
    list(path = penalty_path(sweep))
  } else {
    list()
  }
}
