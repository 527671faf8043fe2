# The search for a bandwidth.

asks_for <- function(kernel, rule) {
  any(vapply(kernel_parts(kernel), function(part) identical(part$bandwidth, rule), NA))
}

set_bandwidth <- function(kernel, bandwidth, rule) {
  map_kernel(kernel, function(part) check_bandwidth(part[["bandwidth"]], rule))
  if (is.null(bandwidth)) {
    return(kernel)
  }
  if (!"radial" %in% vapply(kernel_parts(kernel), `[[`, "", "type")) {
    abort("argument", "This kernel has no {.arg bandwidth}.")
  }
  map_kernel(kernel, function(part) {
    if (part$type == "radial") replace(part, "bandwidth", list(bandwidth)) else part
  })
}

# The settled kernel of least `loss`, with one value for the bandwidths that ask for this `rule`.
best_bandwidth <- function(kernel, data, job, rule, loss) {
  median <- cpp_median_distance(data$x, job)
  at <- function(power) {
    chosen <- map_kernel(kernel, function(part) {
      if (identical(part$bandwidth, rule)) replace(part, "bandwidth", median * 2^power) else part
    })
    settle_kernel(chosen, data, job, median)
  }
  at(scan_and_refine(function(power) loss(at(power)), -6:4, if (rule == "ml") 0.01 else 0.2))
}

# The minimum of a function that may have several: the best of a grid, improved between its
# neighbours.
scan_and_refine <- function(loss, grid, tolerance) {
  finite <- function(value) min(loss(value), .Machine$double.xmax, na.rm = TRUE)
  losses <- vapply(grid, finite, 1)
  best <- which.min(losses)
  refined <- stats::optimize(
    finite,
    grid[c(max(best - 1, 1), min(best + 1, length(grid)))],
    tol = tolerance
  )
  if (refined$objective < losses[best]) refined$minimum else grid[best]
}
