#' Kernel regression as a parsnip model
#'
#' A model specification for [fit_kernel()], which solves \eqn{(K + n\,penalty\,I) a = y - b_0}{
#' (K + n penalty I) a = y - b0}. The kernel is Gaussian unless you give another to
#' `set_engine()`. For that kernel, the `rbf_sigma` of `svm_rbf()` is `1 / (2 * bandwidth^2)`.
#'
#' `dial_bandwidth()` is the tuning parameter. Unless you give its range, `dials::finalize()` or
#' the tuning function sets it from the predictors: from 1/8 to 16 times their median distance.
#'
#' @param mode,engine Strings. Only these are available.
#' @param penalty A number, by default 0.
#' @param bandwidth A number, by default the median distance between the training rows.
#' @param object A specification from `kernel_reg()`.
#' @param parameters A one-row table or named list of new values.
#' @param fresh `TRUE` to replace all the arguments.
#' @param ... New arguments for the engine.
#' @param range Two numbers, on the scale of `trans`.
#' @param trans A transformation from the scales package, or `NULL`.
#' @return A model specification, or a parameter for dials. See [interpolearn-engines].
#' @examplesIf rlang::is_installed("parsnip")
#' model <- parsnip::set_engine(kernel_reg(penalty = 0.01), "interpolearn", kernel = kernel_laplace())
#' predict(parsnip::fit(model, mpg ~ wt, mtcars), data.frame(wt = 3))
#' @export
kernel_reg <- function(
  mode = "regression",
  engine = "interpolearn",
  penalty = NULL,
  bandwidth = NULL
) {
  rlang::check_installed("parsnip", "for a model specification.")
  parsnip::new_model_spec(
    "kernel_reg",
    args = list(penalty = rlang::enquo(penalty), bandwidth = rlang::enquo(bandwidth)),
    eng_args = NULL,
    mode = check_choice(mode, "regression"),
    method = NULL,
    engine = check_choice(engine, "interpolearn")
  )
}

#' @rdname kernel_reg
#' @export
update.kernel_reg <- function(
  object,
  parameters = NULL,
  penalty = NULL,
  bandwidth = NULL,
  fresh = FALSE,
  ...
) {
  changes <- list(penalty = rlang::enquo(penalty), bandwidth = rlang::enquo(bandwidth))
  parsnip::update_spec(object, parameters, changes, fresh, "kernel_reg", ...)
}

#' @export
print.kernel_reg <- function(x, ...) parsnip::print_model_spec(x, desc = "Kernel Regression", ...)

#' @rdname kernel_reg
#' @export
dial_bandwidth <- function(
  range = c(dials::unknown(), dials::unknown()),
  trans = scales::log10_trans()
) {
  rlang::check_installed("dials", "for a tuning parameter.")
  dials::new_quant_param(
    "double",
    range,
    inclusive = c(TRUE, TRUE),
    trans = trans,
    label = c(bandwidth = "Bandwidth"),
    finalize = function(object, x, ...) {
      ends <- cpp_median_distance(predictors_alone(x)$x, new_job()) * c(1 / 8, 16)
      dials::range_set(object, if (is.null(object$trans)) ends else object$trans$transform(ends))
    }
  )
}
