#' Windows for a local average
#'
#' The weight of a training row at distance r from the query, with h the bandwidth and d the number
#' of predictors:
#'
#' | Window | Weight | Interpolates |
#' |---|---|---|
#' | `window_hilbert()` | \eqn{r^{-d}} | yes |
#' | `window_singular()` | \eqn{r^{-exponent}}, up to r = h | yes |
#' | `window_box()` | 1, up to r = h | no |
#' | `window_epanechnikov()` | \eqn{1 - r^2 / h^2}, up to r = h | no |
#' | `window_gaussian()` | \eqn{\exp(-r^2 / (2 h^2))} | no |
#'
#' @param exponent A number above 0, by default d / 4. The rate of Belkin, Rakhlin and Tsybakov
#'   needs it below d / 2.
#' @return A window, for [fit_nadaraya_watson()].
#' @examples
#' window_singular(0.49)
#' @export
window_hilbert <- function() new_window("singular", "Hilbert")

#' @rdname window_hilbert
#' @export
window_singular <- function(exponent = NULL) {
  new_window("singular", exponent = if (!is.null(exponent)) check_number(exponent, 0, above = TRUE))
}

#' @rdname window_hilbert
#' @export
window_box <- function() new_window("box")

#' @rdname window_hilbert
#' @export
window_epanechnikov <- function() new_window("Epanechnikov")

#' @rdname window_hilbert
#' @export
window_gaussian <- function() new_window("Gaussian")

new_window <- function(kind, name = kind, exponent = NULL) {
  label <- paste0(name, " window", if (!is.null(exponent)) paste(" of exponent", format(exponent)))
  structure(
    list(kind = kind, name = name, exponent = exponent),
    label = label,
    class = c("interpolearn_window", "interpolearn_labelled")
  )
}

#' Nadaraya-Watson smoothers, which can interpolate
#'
#' The mean of the training outcomes, weighted by a window w round the query z:
#' \eqn{\sum_i w(\|z - x_i\|) y_i / \sum_i w(\|z - x_i\|)}{sum(w y) / sum(w)}. A singular window is
#' infinite at a training point, and there the prediction is exactly that point's outcome (the mean,
#' if several coincide). No epsilon is added, and weights are taken relative to the nearest point's,
#' so nothing overflows in high dimension.
#'
#' A window with an edge costs only the points inside it. `predict()` and the other methods take any
#' `bandwidth =`.
#'
#' @inheritParams fit_linear
#' @param window A window, such as [window_singular()].
#' @param bandwidth A number; or several, of which leave-one-out chooses the best; or `NULL` or
#'   `"loo"`, to search upward from the spacing of the points. With more than 2,000 rows, that many
#'   are left out in turn. Hilbert's window has none.
#' @param empty `"mean"` or a number: what is predicted where the window holds no point.
#' @return A fit, with the methods listed in [fit_linear()] and `type = "prob"` for classes.
#'   `$bandwidth` is its bandwidth, and `$path` has the leave-one-out error of each that was tried.
#' @examples
#' x <- runif(40)
#' autoplot(fit_nadaraya_watson(x, sin(6 * x) + rnorm(40, sd = 0.3), window_singular(0.49)))
#' @export
fit_nadaraya_watson <- function(
  x,
  y,
  window = window_hilbert(),
  bandwidth = NULL,
  empty = "mean",
  ...,
  threads = NULL
) {
  data <- training_data(x, y, ..., .for = "fit_nadaraya_watson")
  if (!inherits(window, "interpolearn_window")) {
    abort("argument", "{.arg window} must be a window such as {.code window_singular()}.")
  }
  hilbert <- window$name == "Hilbert"
  exponent <- if (hilbert) {
    ncol(data$x)
  } else if (window$kind == "singular") {
    singular_exponent(window$exponent, data)
  } else {
    0
  }
  fit <- new_local_fit(
    "interpolearn_nadaraya_watson",
    data,
    window$kind,
    as.double(exponent),
    check_empty(empty)
  )
  fit$window <- window
  job <- new_job(threads, "Choosing the bandwidth")
  if (is.character(bandwidth) && check_choice(bandwidth, "loo") == "loo" && !hilbert) {
    bandwidth <- NULL
  }
  if (hilbert) {
    fit$bandwidth <- Inf
  }
  sizes <- if (hilbert || !is.null(bandwidth)) ascending(local_sizes(fit, bandwidth = bandwidth))
  if (length(sizes) != 1 && nrow(data$x) > 1) {
    rows <- sample_rows(data$x, job, 2000)
    fit$path <- if (is.null(sizes)) {
      climb_bandwidths(fit, rows, job)
    } else {
      data.frame(bandwidth = sizes, loo = left_out_losses(fit, sizes, rows, job))
    }
    sizes <- fit$path$bandwidth[which.min(fit$path$loo)]
  }
  fit$bandwidth <- c(sizes, Inf)[1]
  fit
}

class(fit_nadaraya_watson) <- c("interpolearn_learner_windows", "interpolearn_learner", "function")

# Doubles the bandwidth, in four steps each time, until the error has long been rising or the window
# holds everything. Wide windows are the costly ones, and are tried only if they are needed.
climb_bandwidths <- function(fit, rows, job) {
  spacing <- site_spacing(fit$x, job)
  start <- stats::median(spacing$gaps) * if (fit$rule$kind == "Gaussian") 1 / 8 else 0.55
  if (is.infinite(start)) {
    return(data.frame(bandwidth = 1, loo = left_out_losses(fit, 1, rows, job)))
  }
  widest <- 2 * sqrt(ncol(fit$x)) * max(diff(cpp_column_ranges(fit$x)))
  path <- NULL
  while (is.null(path) || (start < widest && which.min(path$loo) > nrow(path) - 10)) {
    sizes <- start * 2^(0:3 / 4)
    path <- rbind(path, data.frame(bandwidth = sizes, loo = left_out_losses(fit, sizes, rows, job)))
    # While the windows hold what they did before, the error says nothing yet.
    if (length(unique(signif(path$loo, 10))) == 1) {
      path <- path[nrow(path), ]
    }
    start <- 2 * start
  }
  `rownames<-`(path, NULL)
}

# The distinct rows, the one of each training row, and the gap from each to the nearest other.
site_spacing <- function(x, job) {
  site <- as.integer(vctrs::vec_group_id(x))
  places <- x[!duplicated(site), , drop = FALSE]
  gaps <- if (nrow(places) > 1) cpp_nearest_rows(places, places, 2, job)$distance[2, ] else Inf
  list(site = site, places = places, gaps = gaps)
}

#' @export
local_sizes.interpolearn_nadaraya_watson <- function(fit, bandwidth = NULL, ...) {
  check_no_dots(...)
  if (!is.null(bandwidth) && fit$window$name == "Hilbert") {
    abort("argument", "Hilbert's window has no {.arg bandwidth}: see {.fn window_singular}.")
  }
  check_numbers(
    bandwidth %||% fit[["bandwidth"]],
    0,
    above = TRUE,
    infinite = TRUE,
    arg = "bandwidth"
  )
}

#' @export
fit_title.interpolearn_nadaraya_watson <- function(fit) {
  paste0(
    "Nadaraya-Watson, ",
    format(fit$window),
    if (is.finite(fit$bandwidth)) paste(", bandwidth", format(fit$bandwidth, digits = 3))
  )
}

#' @export
curve_plan.interpolearn_learner_windows <- function(learner, sweep) {
  list(path = size_path(sweep, "bandwidth"))
}
