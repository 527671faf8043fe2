noisy_plane <- function(n, p, outcome = identity) {
  function() {
    x <- gaussian(n, p)
    list(x = x, y = outcome(c(x %*% rnorm(p)) / sqrt(p) + rnorm(n)))
  }
}

jobs$hard_margin <- list(
  title = "Hard margin, 1,000 x 2,000",
  data = noisy_plane(1000, 2000, sign),
  ours = timed(function(d) unname(coef(fit_max_margin(d$x, d$y, intercept = FALSE)))),
  peers = list(
    LiblineaR = timed(function(d) {
      model <- LiblineaR::LiblineaR(d$x, d$y, type = 3, cost = 1e6, epsilon = 1e-6, bias = 0)
      c(model$W) * model$ClassNames[1]
    })
  )
)

jobs$descent <- list(
  title = "10,000 steps of gradient descent, 200 x 1,000",
  data = noisy_plane(200, 1000),
  ours = timed(function(d) {
    unname(coef(fit_descent(
      d$x,
      d$y,
      iterations = 1e4,
      step = 1e-4,
      intercept = FALSE,
      tolerance = 0
    )))
  }),
  peers = list(
    "R loop" = timed(function(d) {
      options(matprod = "blas")
      theta <- numeric(1000)
      for (t in 1:1e4) {
        theta <- theta - 1e-4 / 200 * crossprod(d$x, d$x %*% theta - d$y)
      }
      c(theta)
    })
  )
)

jobs$sgd <- list(
  title = "200,000 steps of SGD, 200 x 1,000",
  data = noisy_plane(200, 1000),
  ours = timed(function(d) {
    unname(coef(fit_descent(
      d$x,
      d$y,
      method = "sgd",
      iterations = 2e5,
      intercept = FALSE,
      tolerance = 0
    )))
  }),
  peers = list(
    "R loop" = timed(function(d) {
      theta <- numeric(1000)
      step <- 1 / max(rowSums(d$x^2))
      points <- t(d$x)
      for (i in sample(200, 2e5, TRUE)) {
        point <- points[, i]
        theta <- theta - step * (sum(point * theta) - d$y[i]) * point
      }
      theta
    })
  )
)
