distances <- function(x, z = x) {
  sqrt(outer(
    seq_len(nrow(x)),
    seq_len(nrow(z)),
    Vectorize(function(i, j) sum((x[i, ] - z[j, ])^2))
  ))
}

# The weights of kernel ridge with an unpenalised intercept, from the bordered system.
bordered_weights <- function(gram, cross, shift, intercept = TRUE) {
  n <- nrow(gram)
  system <- gram + diag(shift, n)
  if (intercept) {
    system <- rbind(cbind(system, 1), c(rep(1, n), 0))
    cross <- cbind(cross, 1)
  }
  (cross %*% solve(system))[, 1:n, drop = FALSE]
}
