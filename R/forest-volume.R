#' The volume in which a forest depends on one training point
#'
#' The share of the `domain` where exactly one training point lies in the query's leaf in every tree
#' (Boyer, Definition 2.7). That zone is a union of boxes, one round each such point, so the volume
#' is exact. There the forest repeats that point's noise.
#'
#' @param fit A fit from [fit_forest()].
#' @param trees A whole number of the fit's trees; or `Inf`, for all the trees that its rule could
#'   grow. For `"cart"` that is known if `mtry` is 1, the trees are full and nothing is tied.
#' @inheritParams predict.interpolearn_fit
#' @return A number from 0 to 1.
#' @examples
#' data <- simulate(problem_regression(n = 20, d = 2))
#' fit <- fit_forest(data$x, data$y, trees = 100, domain = c(0, 1))
#' c(interpolation_volume(fit, trees = 5), interpolation_volume(fit))
#' interpolation_volume(fit, trees = Inf)
#' @export
interpolation_volume <- function(fit, trees = NULL, ..., threads = NULL) {
  check_forest(fit, finite = FALSE)
  zone <- interpolation_zone(fit, trees, ..., job = new_job(threads))
  sum(exp(rowSums(log(pmax(zone$upper - zone$lower, 0)))))
}

# The boxes of the zone, in the unit cube.
interpolation_zone <- function(fit, trees = NULL, ..., job) {
  if (identical(trees, Inf)) {
    fit$settings$size <- Inf
    fit$trees <- list()
  }
  if (is_infinite(fit) && has_neighbour_boxes(fit)) {
    check_no_dots(...)
    return(neighbour_boxes(to_unit_cube(fit$x, fit$domain)))
  }
  if (is_infinite(fit) && fit$settings$split == "cart") {
    abort(
      "unsupported",
      "Breiman's infinite zone is known only for full trees with {.code mtry = 1}, no resampling and no ties."
    )
  }
  if (is_infinite(fit) && fit$settings$split != "centered") {
    check_enumerable(fit)
  }
  boxes <- cpp_forest_boxes(forest_model_at(fit, trees, ..., job = job), FALSE, job)
  alone <- !vctrs::vec_duplicate_detect(cbind(boxes$lower, boxes$upper))
  lapply(unit_boxes(fit, boxes), function(bounds) bounds[alone, , drop = FALSE])
}

# A column with no range is never cut, and counts in full.
unit_boxes <- function(fit, boxes) {
  boxes <- lapply(
    boxes,
    to_unit_cube,
    if (halves_cells(fit)) matrix(0:1, 2, ncol(fit$x)) else fit$domain
  )
  boxes$upper[, fit$domain[1, ] == fit$domain[2, ]] <- 1
  boxes$lower[, fit$domain[1, ] == fit$domain[2, ]] <- 0
  boxes
}

# Whether some tree cuts between any two neighbours along any coordinate, and none cuts closer.
has_neighbour_boxes <- function(fit) {
  settings <- fit$settings
  free <- settings$split == "median" ||
    (settings$split == "cart" && settings$mtry == 1 && !anyDuplicated(fit$y))
  full <- is.infinite(settings$depth) &&
    is.infinite(settings$max_leaves) &&
    settings$min_leaf_size == 1
  free &&
    full &&
    !is_resampled(fit) &&
    all(settings$weights > 0) &&
    all(apply(fit$x, 2, anyDuplicated) == 0)
}

neighbour_boxes <- function(unit) {
  boxes <- list(lower = unit, upper = unit)
  for (j in seq_len(ncol(unit))) {
    order <- order(unit[, j])
    middles <- (unit[order[-1], j] + unit[order[-nrow(unit)], j]) / 2
    boxes$lower[order, j] <- c(0, middles)
    boxes$upper[order, j] <- c(middles, 1)
  }
  boxes
}
