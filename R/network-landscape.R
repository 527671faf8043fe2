#' The loss landscape around a network
#'
#' `hessian_eigenvalues()` uses Lanczos's method, which needs only products with the Hessian; it
#' finds a repeated eigenvalue once. Units that are piecewise linear stay on their piece.
#' `loss_slice()` gives the loss along a line or on a plane through the parameters. Both depend on
#' the parametrisation, and not on the function alone.
#'
#' @inheritParams empirical_ntk
#' @param count A whole number of eigenvalues.
#' @param directions `"sharpest"`, for the Hessian's top eigenvectors; `"random"`; or a matrix of
#'   one or two columns.
#' @param dimensions 1 or 2.
#' @param at Numbers: the distances along each unit direction.
#' @return The largest eigenvalues, in descending order; or a data frame of `u`, perhaps `v`, and
#'   `loss`.
#' @examples
#' fit <- fit_network(1:4 / 4, c(1, 0, 1, 1), width = 20)
#' hessian_eigenvalues(fit, 2)
#' loss_slice(fit, at = -1:1)
#' @export
hessian_eigenvalues <- function(fit, count = 1, iteration = NULL, threads = NULL) {
  job <- new_job(threads)
  theta <- network_at(fit, iteration, job)
  top_curvatures(fit, theta, check_count(count, max = length(theta)), job)$values
}

top_curvatures <- function(fit, theta, count, job) {
  shape <- with_calls(fit$shape)
  targets <- descent_targets(fit)
  basis <- matrix(0, length(theta), 0)
  projected <- matrix(0, 0, 0)
  # A fixed sequence with no pattern starts the search, so the user's random numbers are left alone.
  fresh <- function(k) (seq_along(theta)^2 * sqrt(k + 1 / pi)) %% 1 - 0.5
  orthogonal <- function(v) c(v - basis %*% crossprod(basis, v))
  following <- fresh(0)
  for (k in seq_along(theta)) {
    require_doubles(3 * k * as.double(length(theta)), "Ask for fewer eigenvalues.")
    basis <- cbind(basis, following / sqrt(sum(following^2)))
    image <- cpp_network_hessian_times(
      shape,
      theta,
      fit$x,
      targets,
      fit$settings$loss,
      basis[, k],
      job
    )
    projected <- rbind(cbind(projected, numeric(k - 1)), c(crossprod(basis, image)))
    ritz <- eigen(projected, symmetric = TRUE)
    following <- orthogonal(orthogonal(image))
    left <- sqrt(sum(following^2))
    small <- 1e-7 * max(abs(ritz$values))
    if (k >= count && all(left * abs(ritz$vectors[k, seq_len(count)]) <= small)) {
      break
    }
    if (left <= 1e-6 * small) following <- orthogonal(orthogonal(fresh(k)))
  }
  list(
    values = ritz$values[seq_len(count)],
    vectors = basis %*% ritz$vectors[, seq_len(count), drop = FALSE]
  )
}

#' @rdname hessian_eigenvalues
#' @export
loss_slice <- function(
  fit,
  directions = "sharpest",
  dimensions = 1,
  at = seq(-1, 1, by = 0.05),
  iteration = NULL,
  threads = NULL
) {
  job <- new_job(threads)
  theta <- network_at(fit, iteration, job)
  dimensions <- check_count(dimensions, max = 2)
  if (is.character(directions)) {
    directions <- switch(
      check_choice(directions, c("sharpest", "random")),
      sharpest = top_curvatures(fit, theta, dimensions, job)$vectors,
      random = matrix(stats::rnorm(length(theta) * dimensions), ncol = dimensions)
    )
  }
  check_numbers(c(directions), arg = "directions")
  directions <- as.matrix(directions)
  sizes <- sqrt(colSums(directions^2))
  if (nrow(directions) != length(theta) || length(sizes) > 2 || any(sizes == 0)) {
    abort(
      "argument",
      "{.arg directions} must be one or two nonzero columns of {length(theta)} numbers."
    )
  }
  slice <- expand.grid(
    list(u = check_numbers(at), v = at)[seq_along(sizes)],
    KEEP.OUT.ATTRS = FALSE
  )
  targets <- descent_targets(fit)
  slice$loss <- apply(slice, 1, function(place) {
    outputs <- network_outputs(fit$shape, theta + c(directions %*% (place / sizes)), fit$x, job)
    ncol(targets) * exp(cpp_loss(fit$settings$loss, targets, outputs)$log)
  })
  slice
}
