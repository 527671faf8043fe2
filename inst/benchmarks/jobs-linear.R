# The risk of one fit for each width, as a plain R loop computes it.
loop_over_widths <- function(solve) {
  timed(function(d) {
    vapply(
      seq(20, 2000, by = 20),
      function(p) {
        x <- d$x[, seq_len(p)]
        theta <- rep(1 / sqrt(p), p)
        sum((solve(x, x %*% theta + d$noise) - theta)^2)
      },
      1
    )
  })
}

solve_by_cholesky <- function(x, y) {
  wide <- ncol(x) > nrow(x)
  root <- chol(if (wide) tcrossprod(x) else crossprod(x))
  solved <- backsolve(root, backsolve(root, if (wide) y else crossprod(x, y), transpose = TRUE))
  if (wide) crossprod(x, solved) else solved
}

jobs$curve <- list(
  title = "Risk curve: n = 400, 100 widths up to 2,000, per replicate",
  data = function() list(x = sign(gaussian(400, 2000)), noise = rnorm(400)),
  ours = timed(
    function(d) {
      risk_curve(
        problem_linear(400, design = "rademacher"),
        over = list(p = seq(20, 2000, by = 20))
      )
    },
    function(curve, d) curve$risk,
    per = 20
  ),
  peers = list(
    "R loop of chol" = loop_over_widths(solve_by_cholesky),
    "R loop of MASS::ginv" = loop_over_widths(function(x, y) MASS::ginv(x) %*% y)
  ),
  # The loop draws its noise, once, so it can agree only to within that noise.
  agree = function(ours, theirs, d) stats::median(abs(theirs / ours - 1)) < 0.1
)

regression <- function(n, p, change = identity) {
  function() {
    x <- change(gaussian(n, p))
    list(
      x = x,
      y = drop(x %*% rnorm(p)) / sqrt(p) + rnorm(n),
      lambdas = 10^seq(-3, 3, length.out = 100)
    )
  }
}

slopes <- function(fit, d) coef(fit)[-1]
centred <- function(x) x - rep(colMeans(x), each = nrow(x))

least_squares_job <- function(title, data, ...) {
  list(
    title = title,
    data = data,
    ours = timed(function(d) fit_linear(d$x, d$y), slopes),
    peers = list("scikit-learn" = "least_squares", ...)
  )
}

ridge_job <- function(title, data) {
  list(
    title = title,
    data = data,
    ours = timed(function(d) fit_linear(d$x, d$y, d$lambdas), function(fit, d) {
      c(min(fit$path$loo), slopes(fit))
    }),
    peers = list("scikit-learn RidgeCV" = "ridge_path")
  )
}

repeat_rows <- function(x) x[c(1:20, 21:nrow(x) - 20), ]

jobs$wide <- least_squares_job(
  "Minimum-norm fit, 1,000 x 4,000",
  regression(1000, 4000),
  "MASS::ginv" = timed(function(d) MASS::ginv(centred(d$x)) %*% d$y)
)
jobs$wide_formula <- jobs$wide
jobs$wide_formula$title <- "The same through y ~ ."
jobs$wide_formula$peers <- jobs$wide$peers[1]
jobs$wide_formula$ours <- timed(function(frame) fit_linear(y ~ ., frame), slopes, function(d) {
  data.frame(y = d$y, d$x)
})
jobs$wide_singular <- least_squares_job(
  "The same with 20 duplicated rows",
  regression(1000, 4000, repeat_rows)
)
jobs$tall <- least_squares_job(
  "Least squares, 200,000 x 100",
  regression(2e5, 100),
  "lm.fit" = timed(function(d) lm.fit(cbind(1, d$x), d$y), function(fit, d) fit$coefficients[-1])
)
jobs$ridge <- ridge_job(
  "Ridge, 100 penalties with leave-one-out, 1,000 x 4,000",
  regression(1000, 4000)
)
jobs$ridge_tall <- ridge_job("The same, 20,000 x 300", regression(20000, 300))

jobs$bidiagonal <- list(
  title = "One bidiagonal draw of the risk, n = 10^6, p = 2 x 10^6",
  data = function() list(n = 1e6),
  ours = timed(
    function(d) {
      risk_curve(problem_linear(d$n), over = list(p = 2 * d$n), reps = 10, sampler = "bidiagonal")
    },
    function(curve, d) curve$risk / curve$theory,
    per = 10
  ),
  # No peer can do this job, so the yardstick only draws as many numbers.
  peers = list("rnorm(3e6)" = timed(function(d) rnorm(3 * d$n), function(z, d) stats::var(z))),
  agree = function(ours, theirs, d) abs(ours - 1) < 0.01
)
