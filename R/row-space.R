# The span of the centred training rows, in which gradient methods move: see linear/row_space.h.
row_space <- function(fit, job) {
  intercept <- fit$settings$intercept
  space <- cpp_row_space(fit$x, fit$centre, intercept, job)
  if (!all(is.finite(space$curvatures)) || space$curvatures[2] < 1e-290) {
    abort("data", "The squares of the predictors are beyond the range of numbers: rescale them.")
  }
  space$rank <- ncol(space$design) - intercept
  space$constant <- if (intercept) sqrt(space$curvatures[2])
  space
}

is_whole_space <- function(space) nrow(space$basis) + nrow(space$weights) == 0

# From columns of slopes to their coordinates in the space, and back.
into_space <- function(fit, space, slopes, job) {
  if (is_whole_space(space)) {
    slopes
  } else if (all(slopes == 0)) {
    matrix(0, space$rank, ncol(slopes))
  } else if (nrow(space$weights) > 0) {
    crossprod(space$weights, cpp_centred_product(fit$x, fit$centre, slopes, job))
  } else {
    crossprod(space$basis, slopes)
  }
}

out_of_space <- function(fit, space, coordinates, job) {
  coordinates <- as.matrix(coordinates)[seq_len(space$rank), , drop = FALSE]
  if (is_whole_space(space)) {
    coordinates
  } else if (all(coordinates == 0)) {
    matrix(0, ncol(fit$x), ncol(coordinates))
  } else if (nrow(space$weights) > 0) {
    cpp_centred_crossproduct(fit$x, fit$centre, multiply(space$weights, coordinates, job), job)
  } else {
    multiply(space$basis, coordinates, job)
  }
}

outside_space <- function(fit, space, slopes, job) {
  slopes - out_of_space(fit, space, into_space(fit, space, slopes, job), job)
}
