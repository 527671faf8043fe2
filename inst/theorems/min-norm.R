n <- 20
p <- 50
noise <- 1

data <- simulate(problem_linear(n, p, noise = noise))
x <- data$x
b <- unname(coef(fit_linear(x, data$y, intercept = FALSE)))

parts <- svd(x, nv = p)
row_space <- parts$v[, 1:n]
by_svd <- drop(row_space %*% (crossprod(parts$u, data$y) / parts$d))
by_duality <- drop(crossprod(x, solve(tcrossprod(x), data$y)))

# Every other interpolator is b plus a vector in the null space of x.
directions <- parts$v[, -(1:n), drop = FALSE] %*% matrix(rnorm((p - n) * 200), p - n)
steps <- runif(200, -2, 2)
others <- b + sweep(directions, 2, steps / sqrt(colSums(directions^2)), "*")
norms <- sqrt(colSums(others^2))

checks <- rbind(
  theory_check("Largest training residual", 0, max(abs(x %*% b - data$y)), 1e-10),
  theory_check("Distance to the SVD solution", 0, sqrt(sum((b - by_svd)^2)), 1e-10),
  theory_check("Distance to the dual solution", 0, sqrt(sum((b - by_duality)^2)), 1e-10),
  theory_check(
    "Norm of the fit, against the least of 200 other interpolators",
    min(norms),
    sqrt(sum(b^2)),
    1e-10,
    "is at most"
  )
)

figure <- ggplot(data.frame(steps, norms), aes(steps, norms)) +
  geom_point(aes(colour = "Other interpolators"), alpha = 0.6) +
  geom_point(
    aes(colour = "fit_linear()"),
    data.frame(steps = 0, norms = sqrt(sum(b^2))),
    size = 4
  ) +
  labs(x = "Step along a random direction of the null space", y = "Norm", colour = NULL) +
  style_interpolearn()
