#' Bounds on the best F1 margin
#'
#' Among ReLU networks \eqn{\sum_k a_k (b_k'x)_+} with \eqn{\sum_k |a_k| \|b_k\| \le 1}, one has the
#' largest least margin. The fit's own margin over its norm bounds that from below. For any weights
#' q on the rows that sum to 1, the maximum over unit b of \eqn{|\sum_i q_i y_i (b'x_i)_+|} bounds
#' it from above; q is taken from the exponential loss at the kept iterates, and from their means.
#'
#' That maximum is found exactly in up to three dimensions, the intercept included, for up to 100
#' rows; in two, for up to 1,000. Otherwise a looser bound from an eigenvalue replaces it.
#'
#' @param fit A mean-field ReLU network for two classes, from [fit_network()].
#' @inheritParams empirical_ntk
#' @return Two named numbers, `lower` and `upper`.
#' @examples
#' x <- rbind(diag(2), -diag(2))
#' fit <- fit_network(x, c(1, -1, 1, -1), 100, 1, "relu", "mean_field",
#'   loss = "exponential", method = "normalized", intercept = FALSE
#' )
#' f1_margin(fit)
#' @export
f1_margin <- function(fit, iteration = NULL, threads = NULL) {
  job <- new_job(threads)
  theta <- network_at(fit, iteration, job)
  shape <- fit$shape
  if (
    shape$parametrization != "mean_field" ||
      shape$activation$name != "relu" ||
      !is_margin_loss(fit$settings$loss) ||
      shape$sizes[3] != 1
  ) {
    abort(
      "unsupported",
      "The F1 margin is for a mean-field ReLU network, with a logistic or exponential loss on two classes."
    )
  }
  y <- c(signed_targets(fit))
  x <- cbind(fit$x, if (shape$bias_scales[1] > 0) 1)
  margins <- function(theta) y * c(network_outputs(shape, theta, fit$x, job))
  layers <- layer_weights(shape, theta)
  norm <- mean(
    abs(layers[[2]][seq_len(shape$sizes[2])]) *
      sqrt(colSums(layers[[1]][seq_len(ncol(x)), , drop = FALSE]^2))
  )
  so_far <- c(fit$run$iterates[fit$run$kept < (iteration %||% max(fit$run$kept))], list(theta))
  shares <- vapply(
    utils::tail(so_far, 5),
    function(theta) {
      values <- margins(theta)
      proportions(exp(min(values) - values))
    },
    y
  )
  weights <- y * cbind(shares[, ncol(shares)], rowMeans(shares))
  exact <- ncol(x) <= 3 && nrow(x) <= c(Inf, 1000, 100)[ncol(x)]
  c(
    lower = min(margins(theta)) / norm,
    upper = min(if (exact) best_unit(x, weights)$values else apply(weights, 2, unit_bound, x))
  )
}

# For each column w of weights, the maximum over unit b of |sum(w (x b)+)|. The sum is linear on
# each cell between the planes x_i'b = 0, so the maximum is along a cell's gradient, or lies in one
# of the planes. Every cell touches a plane, so the planes' own `cells` give them all.
best_unit <- function(x, weights) {
  values <- numeric(ncol(weights))
  cells <- if (ncol(x) == 1) cbind(x > 0, x < 0) else matrix(FALSE, nrow(x), 1)
  best_of <- function(cells) {
    apply(weights, 2, function(w) {
      b <- crossprod(x * w, cells)
      sums <- x %*% b / rep(pmax(sqrt(colSums(b^2)), 1e-300), each = nrow(x))
      max(abs(crossprod(w, cbind(sums * (sums > 0), sums * (sums < 0)))))
    })
  }
  if (ncol(x) == 1) {
    return(list(cells = cells, values = best_of(cells)))
  }
  found <- list(cells)
  for (i in which(rowSums(x^2) > 0)) {
    inside <- x %*% qr.Q(qr(x[i, ]), complete = TRUE)[, -1]
    parallel <- rowSums(inside^2) <= 1e-24 * rowSums(x^2)
    plane <- best_unit(inside * !parallel, weights)
    side <- parallel * c(x %*% x[i, ])
    cells <- cbind(plane$cells | side > 0, plane$cells | side < 0)
    if (ncol(x) == 2) {
      found <- c(found, list(cells))
    }
    values <- pmax(values, plane$values, best_of(cells))
  }
  list(cells = do.call(cbind, found), values = values)
}

# By Cauchy and Schwarz, on each class alone.
unit_bound <- function(weights, x) {
  max(vapply(
    list(pmax(weights, 0), pmax(-weights, 0)),
    function(q) sqrt(sum(q)) * norm(x * sqrt(q), "2"),
    1
  ))
}
