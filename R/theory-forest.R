#' Closed forms for the forests of the theory
#'
#' All are for n points uniform on the unit cube of dimension d, and trees of depth k.
#'
#' * `prob_empty_cell()`: that a query's leaf in one centered tree is empty, \eqn{(1 - 2^{-k})^n}.
#' * `prob_all_cells_empty()`: that it is empty in every centered tree. It is \eqn{(1 - u)^n}, where
#'   u is the chance of at most d - 1 heads in k + d - 1 tosses. For the constant 1 and no noise,
#'   this is the risk of the infinite forest that passes over empty leaves.
#' * `risk_centered_forest()`: the risk of the infinite forest whose empty leaves predict 0, for the
#'   same target. Its squared bias is the square of `prob_empty_cell()`.
#' * `kerf_overlap()`: the mean volume that two independent leaves of a query share, over that of
#'   one. The variance of KeRF is roughly the noise times \eqn{2^k / n} times this.
#' * `volume_breiman()`: the mean [interpolation_volume()] of the infinite median forest, and of
#'   Breiman's with `mtry = 1`: \eqn{n^{1 - d}}.
#' * `volume_adaptive_bound()`: the bound on that mean for the adaptive centered forest, for n and d
#'   of at least 2: \eqn{(2 (1 - 2^{-n}) / \log 2)^d n^{1 - d}}.
#'
#' @param n,d,depth Whole numbers; those of length 1 are repeated. `risk_centered_forest()` and
#'   `kerf_overlap()` take a `depth` up to 32.
#' @return A numeric vector; for `risk_centered_forest()`, a data frame of `bias`, `variance` and
#'   `risk`.
#' @examples
#' prob_empty_cell(1024)
#' prob_all_cells_empty(1024, d = 1:3)
#' risk_centered_forest(1024, d = 1:3)
#' @export
prob_empty_cell <- function(n, depth = floor(log2(n))) {
  given <- forest_sizes(n, 1, depth)
  exp(given$n * log1p(-2^-given$depth))
}

#' @rdname prob_empty_cell
#' @export
prob_all_cells_empty <- function(n, d, depth = floor(log2(n))) {
  given <- forest_sizes(n, d, depth)
  exp(
    given$n *
      stats::pbinom(given$d - 1, given$depth + given$d - 1, 0.5, lower.tail = FALSE, log.p = TRUE)
  )
}

#' @rdname prob_empty_cell
#' @export
risk_centered_forest <- function(n, d, depth = floor(log2(n))) {
  given <- forest_sizes(n, d, depth, 32)
  risk <- numeric(length(given$n))
  for (rows in group_rows(data.frame(given$d, given$depth))) {
    k <- given$depth[rows[1]]
    # Both of two leaves are empty if their union is.
    empty <- exp(outer(given$n[rows], log1p(2^(0:k - 2 * k) - 2^(1 - k))))
    risk[rows] <- empty %*% overlap_law(given$d[rows[1]], k)
  }
  bias <- prob_empty_cell(given$n, given$depth)^2
  risk_table(bias, risk - bias)
}

#' @rdname prob_empty_cell
#' @export
kerf_overlap <- function(d, depth) {
  given <- forest_sizes(1, d, depth, 32)
  mapply(function(d, k) sum(overlap_law(d, k) * 2^(0:k - k)), given$d, given$depth)
}

#' @rdname prob_empty_cell
#' @export
volume_breiman <- function(n, d) {
  given <- forest_sizes(n, d, 0)
  given$n^(1 - given$d)
}

#' @rdname prob_empty_cell
#' @export
volume_adaptive_bound <- function(n, d) {
  given <- forest_sizes(check_numbers(n, 2), check_numbers(d, 2), 0)
  given$n * (2 * (1 - 2^-given$n) / (log(2) * given$n))^given$d
}

forest_sizes <- function(n, d, depth, deepest = Inf) {
  recycle(
    n = check_numbers(n, 1, whole = TRUE),
    d = check_numbers(d, 1, whole = TRUE),
    depth = check_numbers(depth, 0, deepest, whole = TRUE)
  )
}

# The law, from 0 to k, of the number of cuts that two independent centered leaves have in common.
overlap_law <- function(d, k) {
  # By the cuts that each leaf has left, and those in common so far.
  state <- array(0, c(k + 1, k + 1, k + 1))
  state[k + 1, k + 1, 1] <- 1
  for (coordinates in d:1) {
    following <- 0 * state
    for (a in 0:k) {
      for (b in 0:k) {
        chance <- c(outer(
          stats::dbinom(a, a:k, 1 / coordinates),
          stats::dbinom(b, b:k, 1 / coordinates)
        ))
        common <- min(a, b):k + 1
        following[0:(k - a) + 1, 0:(k - b) + 1, common] <- following[
          0:(k - a) + 1,
          0:(k - b) + 1,
          common
        ] +
          chance * state[a:k + 1, b:k + 1, common - min(a, b)]
      }
    }
    state <- following
  }
  state[1, 1, ]
}

# The infinite centered forest has an exact risk for a constant, noiseless target.
forest_theory <- function(sweep) {
  cases <- sweep$cases[sweep$case]
  value <- function(name, default = NULL) learner_values(sweep, name, default)
  risk <- mapply(
    cases,
    value("split"),
    value("trees"),
    value("empty"),
    value("domain"),
    value("depth"),
    value("aggregate"),
    FUN = function(case, split, trees, empty, domain, depth, aggregate) {
      applies <- inherits(sweep$problem, "interpolearn_problem_regression") &&
        is.numeric(case$f) &&
        identical(
          list(case$noise, case$design, split, trees),
          list(0, "uniform", "centered", Inf)
        ) &&
        isTRUE(empty == 0) &&
        identical(as.double(domain), c(0, 1)) &&
        (depth %||% 0) <= 32
      if (!applies) {
        return(NA_real_)
      }
      depth <- depth %||% floor(log2(case$n))
      case$f^2 *
        if (identical(aggregate, "all")) {
          risk_centered_forest(case$n, case$d, depth)$risk
        } else {
          prob_all_cells_empty(case$n, case$d, depth)
        }
    }
  )
  data.frame(risk = risk, kind = "exact")
}
