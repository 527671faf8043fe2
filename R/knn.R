#' Nearest neighbours
#'
#' The mean outcome of the `k` training rows nearest to a query, in Euclidean distance; for classes,
#' their shares. Rows tied at the k-th distance share the weight that is left, so the order of the
#' rows never matters.
#'
#' The prediction is \eqn{\sum_i w_i y_i / \sum_i w_i} over those rows, where \eqn{w_i} is 1, or
#' \eqn{r_i^{-exponent}} at the distance \eqn{r_i}.
#'
#' The search is exact. It takes a k-d tree where a trial shows that one pays, and otherwise
#' measures all pairs; duplicated rows cost nothing. `predict()` and the other methods take any `k
#' =`, and several come from one search. Predictors are not rescaled.
#'
#' @inheritParams fit_linear
#' @param k A whole number; or several, of which leave-one-out chooses the best; or `"loo"`, for all
#'   up to `2 * sqrt(n)`, but at least 50 and at most 200.
#' @param weights A string: `"uniform"`, or `"singular"` for weights that fall as a power of the
#'   distance. Those are infinite at a training point, so that the fit interpolates at any `k`.
#' @param exponent A number above 0: that power. By default d / 4, for d predictors.
#' @param fit A fit from `fit_knn()`.
#' @param newdata Rows whose neighbours to find; `NULL` stands for the training rows, each of which
#'   finds itself.
#' @return A fit, with the methods listed in [fit_linear()] and `type = "prob"` for classes. `$k` is
#'   its k, and `$path` has the leave-one-out error of each that was tried. `neighbours()` gives a
#'   list of two matrices, `index` and `distance`, with a row for each query; tied rows come in
#'   their training order.
#' @examples
#' fit <- fit_knn(Species ~ ., iris, k = "loo")
#' fit$k
#' neighbours(fit, iris[1, ], k = 3)
#' @export
fit_knn <- function(
  x,
  y,
  k = 1,
  weights = c("uniform", "singular"),
  exponent = NULL,
  ...,
  threads = NULL
) {
  data <- training_data(x, y, ..., .for = "fit_knn")
  n <- nrow(data$x)
  singular <- check_choice(weights, c("uniform", "singular")) == "singular"
  if (!singular && !is.null(exponent)) {
    abort("argument", '{.arg exponent} is for {.code weights = "singular"}.')
  }
  job <- new_job(threads, "Choosing k")
  fit <- new_local_fit(
    "interpolearn_knn",
    data,
    "nearest",
    if (singular) singular_exponent(exponent, data) else 0
  )
  if (is.character(k) || length(k) > 1) {
    check_can_leave_out(n)
    if (is.character(k) && check_choice(k, "loo") == "loo") {
      k <- seq_len(min(n - 1, 200, max(50, 2 * sqrt(n))))
    }
    k <- ascending(check_counts(k, max = n - 1))
    fit$path <- data.frame(k = k, loo = left_out_losses(fit, k, seq_len(n), job))
    k <- k[which.min(fit$path$loo)]
  }
  fit$k <- check_count(k, max = n)
  fit
}

class(fit_knn) <- c("interpolearn_learner_knn", "interpolearn_learner", "function")

singular_exponent <- function(exponent, data) {
  check_number(exponent %||% (ncol(data$x) / 4), 0, above = TRUE, arg = "exponent")
}

#' @export
local_sizes.interpolearn_knn <- function(fit, k = NULL, ...) {
  check_no_dots(...)
  check_counts(k %||% fit[["k"]], max = nrow(fit$x), arg = "k")
}

#' @export
fit_title.interpolearn_knn <- function(fit) {
  paste0(
    cli::pluralize("{fit$k} nearest neighbour{?s}"),
    if (fit$rule$exponent > 0) paste(", singular weights of exponent", format(fit$rule$exponent)),
    if (!is.null(fit[["path"]])) " (chosen by leave-one-out)"
  )
}

#' @rdname fit_knn
#' @export
neighbours <- function(fit, newdata = NULL, k = fit$k, threads = NULL) {
  check_fit(fit)
  k <- check_count(k, max = nrow(fit$x))
  job <- new_job(threads)
  both <- on_new_rows(fit, newdata, function(x) {
    require_doubles(6 * as.double(k) * nrow(x), "Use a smaller `k`, or fewer rows at a time.")
    found <- cpp_nearest_rows(fit$x, x, k, job)
    cbind(t(found$index) + 1, t(found$distance))
  })
  list(index = matrix(as.integer(both[, 1:k]), ncol = k), distance = both[, k + 1:k, drop = FALSE])
}

#' @export
curve_plan.interpolearn_learner_knn <- function(learner, sweep) {
  list(path = size_path(sweep, "k"), theory = knn_theory, coarse = "k")
}

# With a constant target, the only error is that of a mean of k outcomes.
knn_theory <- function(sweep) {
  constant <- inherits(sweep$problem, "interpolearn_problem_function")
  risk <- mapply(
    sweep$cases[sweep$case],
    learner_values(sweep, "k", 1),
    learner_values(sweep, "weights", "uniform"),
    FUN = function(case, k, weights) {
      if (
        !constant ||
          !is.numeric(k) ||
          length(k) != 1 ||
          !identical(weights, "uniform") ||
          !is.numeric(case[["f"]] %||% case$prob)
      ) {
        return(NA_real_)
      }
      (case$noise %||% (2 * case$prob * (1 - case$prob))) / k
    }
  )
  data.frame(risk = risk, kind = "exact")
}
