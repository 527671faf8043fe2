#' Make any regression fit interpolate
#'
#' Adds to the fit a narrow cone at each training point, just high enough to reach its outcome (the
#' mean, where points coincide). A cone's radius is `radius`, or half the distance to the nearest
#' other point if that is less. The cones take up almost no volume, so the risk hardly changes: this
#' is the spiked-smooth interpolant.
#'
#' @param fit A fit with a numeric outcome, from any `fit_*()` function.
#' @param radius A number. By default half the median spacing of the points, times \eqn{n^{-1 /
#'   (2d)}}, so that the volume of all the cones vanishes as n grows.
#' @inheritParams predict.interpolearn_fit
#' @return A fit, for `predict()`, `autoplot()`, `summary()` and [smoother_weights()].
#' @examples
#' x <- runif(30)
#' smooth <- fit_kernel(x, sin(6 * x) + rnorm(30, sd = 0.3), lambda = 0.001)
#' autoplot(add_spikes(smooth))
#' @export
add_spikes <- function(fit, radius = NULL, threads = NULL) {
  check_fit(fit)
  if (inherits(fit, "interpolearn_spiked")) {
    fit <- smooth_part(fit)
  }
  if (is_classification(fit)) {
    abort("unsupported", "Spikes are added to a fit with a numeric outcome.")
  }
  job <- new_job(threads)
  spacing <- site_spacing(fit$x, job)
  usual <- if (nrow(spacing$places) > 1) stats::median(spacing$gaps) else 1
  origin <- list(estimator = "add_spikes", arguments = list(radius = radius))
  radius <- check_number(
    radius %||% (usual / 2 * nrow(fit$x)^(-0.5 / ncol(fit$x))),
    0,
    above = TRUE,
    arg = "radius"
  )
  heights <- rowsum(fit$y - fit_scores(fit, fit$x, job = job), spacing$site) /
    tabulate(spacing$site)
  # The base shares the training data, which would otherwise be saved twice.
  base <- fit
  base[c("x", "y")] <- NULL
  new_fit(
    "interpolearn_spiked",
    replace(fit, "origin", list(origin)),
    list(
      base = base,
      site = spacing$site,
      radii = pmin(radius, spacing$gaps / 2),
      heights = unname(heights)
    )
  )
}

smooth_part <- function(fit) {
  base <- fit$base
  base[c("x", "y")] <- fit[c("x", "y")]
  check_fit(base)
  base
}

# For each query, the nearest site and how far up its cone the query is. No other cone reaches it.
nearest_cone <- function(fit, x, job) {
  check_intact(
    length(fit$site) == nrow(fit$x) &&
      all(fit$site %in% seq_along(fit$radii)) &&
      identical(dim(fit$heights), c(length(fit$radii), ncol(fit$y)))
  )
  found <- cpp_nearest_rows(fit$x, x, 1, job)
  site <- fit$site[c(found$index) + 1]
  list(site = site, share = pmax(1 - c(found$distance) / fit$radii[site], 0))
}

#' @export
fit_parts.interpolearn_spiked <- function(fit) {
  c(base = "list", site = "integer", radii = "double", heights = "double")
}

#' @export
fit_scores.interpolearn_spiked <- function(fit, x, ..., job) {
  check_no_dots(...)
  cone <- nearest_cone(fit, x, job)
  fit_scores(smooth_part(fit), x, job = job) + cone$share * fit$heights[cone$site, , drop = FALSE]
}

#' @export
fit_title.interpolearn_spiked <- function(fit) paste0(fit_title(smooth_part(fit)), ", with spikes")

#' @export
fit_facts.interpolearn_spiked <- function(fit) list(radius = max(fit$radii))

#' @export
fit_plots.interpolearn_spiked <- function(fit) surface_plot(fit)

#' @export
smoother_weights.interpolearn_spiked <- function(fit, newdata = NULL, ...) {
  base <- smooth_part(fit)
  weights <- as.matrix(smoother_weights(base, newdata, ...))
  cones <- on_new_rows(fit, newdata, function(x) do.call(cbind, nearest_cone(fit, x, new_job())))
  hit <- which(cones[, "share"] > 0)
  if (length(hit) > 0) {
    leftover <- rowsum(diag(nrow(fit$x)) - as.matrix(smoother_weights(base, NULL, ...)), fit$site) /
      tabulate(fit$site)
    weights[hit, ] <- weights[hit, ] +
      cones[hit, "share"] * leftover[cones[hit, "site"], , drop = FALSE]
  }
  weights
}

#' @export
coef.interpolearn_spiked <- function(object, ...) coef(smooth_part(object), ...)

#' @export
tidy.interpolearn_spiked <- function(x, ...) tidy(smooth_part(x), ...)

#' @export
loo_residuals.interpolearn_spiked <- function(fit, ...) {
  abort(
    "unsupported",
    "A spiked fit has no exact leave-one-out: use that of the fit before {.fn add_spikes}."
  )
}
