# Gauss's rule for the orthogonal polynomials whose Jacobi matrix has a zero diagonal and the given
# `links`, for a weight of total `mass` (Golub and Welsch).
gauss_rule <- function(links, mass) {
  size <- length(links) + 1
  jacobi <- matrix(0, size, size)
  jacobi[cbind(2:size, 2:size - 1)] <- links
  parts <- eigen(jacobi, symmetric = TRUE)
  list(nodes = parts$values, weights = mass * parts$vectors[1, ]^2)
}

# Gauss-Legendre on each of the panels between `edges`.
panel_rule <- function(edges, size = 12) {
  k <- seq_len(size - 1)
  rule <- gauss_rule(k / sqrt(4 * k^2 - 1), 2)
  halves <- diff(edges) / 2
  list(
    nodes = c(outer(rule$nodes + 1, halves) + rep(edges[-length(edges)], each = size)),
    weights = c(outer(rule$weights, halves))
  )
}

# A rule on (0, pi) whose panels halve toward both ends, to resolve a layer of any width there.
graded_rule <- function() panel_rule(pi * c(0, 2^(-50:-1), 1 - 2^(-2:-12), 1))
