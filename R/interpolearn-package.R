#' Learning by interpolation
#'
#' Estimators that fit their training data exactly, such as [fit_linear()], and [risk_curve()],
#' which shows how their error changes with size and draws the theory over it. [reproduce()]
#' checks the results of two lecture courses by experiment.
#'
#' @section Conventions:
#' * `signal` is the squared norm of the true coefficients and `noise` is a variance. `gamma` is
#'   p / n. `bias` is the squared bias. `risk` is the excess risk on a simulated problem, and the
#'   test loss on data.
#' * Ridge minimises \eqn{\|y - Xb\|^2 / n + \lambda \|b\|^2}{|y - Xb|^2 / n + lambda |b|^2}. The
#'   intercept is outside the norm.
#' * Nothing is rescaled unless you ask, since scaling changes a minimum-norm fit, and no jitter
#'   is ever added.
#' * Squared losses are summed over the outputs, or over the 0/1 indicators of the classes.
#' * [set.seed()] governs everything. Results are identical for any number of threads, and
#'   `predict()` leaves the random generator alone.
#' * A fit is plain R data with a format version. It holds its training data, and nothing else
#'   from the place where it was made; save it with [saveRDS()].
#' * Errors have the class `interpolearn_error`, and one of `interpolearn_error_argument`, `_data`,
#'   `_fit`, `_memory`, `_learner`, `_checkpoint`, `_divergence`, `_inseparable` or `_unsupported`.
#'
#' @section Options:
#' * `interpolearn.threads`: the default of every `threads` argument. If it is not set,
#'   [parallelly::availableCores()] decides. Work inside a forked process uses one thread.
#' * `interpolearn.max_memory`: work that would need more bytes than this is refused before it
#'   starts. The default is 80% of the machine's memory.
#' * Work that lasts more than two seconds shows a progress bar, which
#'   [cli's options][cli::cli-config] control.
#' * The widest vector instructions that the processor has are chosen at run time, and results
#'   differ between them by rounding only. For the same bits across a mixed cluster, set the
#'   environment variable `INTERPOLEARN_SIMD` to `avx2` or `baseline` before the first fit.
#'
#' @references
#' Boyer, C. (2022). *Living la vida loca: learning in interpolation regimes.* Lecture notes,
#' Sorbonne Université.
#'
#' Meilă, M. (2022). Lecture notes on *Double descent*, *Simple analysis of gradient descent* and
#' *Wide multilayer networks and the neural tangent kernel.* University of Washington.
#'
#' @useDynLib interpolearn, .registration = TRUE
#' @importFrom Rcpp sourceCpp
#' @importFrom RcppParallel RcppParallelLibs
#' @importFrom rlang .data %||%
#' @importFrom stats coef fitted nobs predict residuals simulate update
#' @keywords internal
"_PACKAGE"

#' @importFrom ggplot2 autoplot
#' @export
ggplot2::autoplot

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment
