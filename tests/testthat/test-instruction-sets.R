# The largest error against plain R, over sizes that leave each remainder of a register.
ragged_error <- function() {
  library(interpolearn)
  set.seed(1)
  gap <- function(ours, theirs) max(abs(ours - theirs)) / max(abs(theirs))
  errors <- sapply(c(1:57, 129), function(n) {
    x <- matrix(rnorm(n * (n + 3)), n)
    z <- matrix(rnorm((n + 9) * (n + 3)), n + 9)
    y <- matrix(rnorm((n + 9) * (n %% 7 + 3)), n + 9)
    squares <- outer(rowSums(x^2), rowSums(z^2), "+") - 2 * tcrossprod(x, z)
    tall <- solve(crossprod(z) + (n + 9) * diag(n + 3), crossprod(z, y))
    wide <- crossprod(x, solve(tcrossprod(x) + n * diag(n), y[1:n, , drop = FALSE]))
    c(
      gap(kernel_matrix(kernel_linear(), x, z), tcrossprod(x, z)),
      gap(kernel_matrix(kernel_gaussian(sqrt(n)), x, z), exp(-squares / (2 * n))),
      gap(predict(fit_linear(z, y, 1, intercept = FALSE), x), x %*% tall),
      gap(coef(fit_linear(x, y[1:n, , drop = FALSE], 1, intercept = FALSE)), wide),
      gap(predict(fit_knn(z, y[, 1]), x), y[apply(squares, 1, which.min), 1])
    )
  })
  max(errors)
}

test_that("each instruction set is right at every remainder of its registers", {
  for (set in c("baseline", "avx2", "avx512")) {
    expect_lt(in_new_process(ragged_error, env = c(INTERPOLEARN_SIMD = set)), 1e-12)
  }
})
