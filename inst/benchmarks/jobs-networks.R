jobs$ntk <- list(
  title = "NTK matrix, 3,000 x 50, three ReLU layers",
  data = function() list(x = gaussian(3000, 50)),
  ours = timed(function(d) kernel_matrix(kernel_ntk(3), d$x)),
  peers = list(
    "vectorised R" = timed(function(d) {
      tangent <- covariance <- 2 * tcrossprod(d$x) / 50 + 0.01
      for (layer in 1:3) {
        norms <- sqrt(tcrossprod(diag(covariance)))
        angle <- acos(pmin(covariance / norms, 1))
        covariance <- (norms * sin(angle) + (pi - angle) * covariance) / pi + 0.01
        tangent <- covariance + (1 - angle / pi) * tangent
      }
      tangent
    })
  )
)

jobs$network <- list(
  title = "200 steps of a network, 1,000 x 50, width 1,000",
  data = function() list(x = gaussian(1000, 50), y = rnorm(1000), start = rnorm(52001)),
  ours = timed(function(d) {
    unname(coef(fit_network(d$x, d$y, 1000, iterations = 200, step = 0.1, start = d$start)))
  }),
  peers = list(
    "R matrix products" = timed(function(d) {
      options(matprod = "blas")
      x <- cbind(sqrt(2 / 50) * d$x, 0.1)
      w <- matrix(d$start[1:51000], 51)
      a <- d$start[51001:52000]
      b <- d$start[52001]
      for (t in 1:200) {
        z <- x %*% w
        active <- z > 0
        hidden <- z * active
        r <- c(sqrt(2 / 1000) * hidden %*% a + 0.1 * b - d$y) / 1000
        w <- w - 0.1 * crossprod(x, tcrossprod(r, sqrt(2 / 1000) * a) * active)
        a <- a - 0.1 * sqrt(2 / 1000) * c(crossprod(hidden, r))
        b <- b - 0.1 * 0.1 * sum(r)
      }
      c(w, a, b)
    })
  )
)
