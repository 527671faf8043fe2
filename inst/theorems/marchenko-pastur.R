n <- 200
gamma <- 2
lambda <- 0.3
reps <- 20

p <- round(gamma * n)
gamma <- p / n
spectra <- sapply(simulate(problem_linear(n, p, design = "rademacher"), reps), function(data) {
  c(svd(data$x, 0, 0)$d^2 / n, rep(0, max(p - n, 0)))
})

# The variance of ridge is gamma times the mean of x / (x + lambda)^2.
variances <- gamma * colMeans(spectra / (spectra + lambda)^2)
transforms <- colMeans(1 / (spectra + lambda))
edges <- (1 + c(-1, 1) * sqrt(gamma))^2
printed <- gamma *
  integrate(function(x) dmp(x, gamma) * x / (lambda + x^2), edges[1], edges[2])$value
grid <- seq(0, edges[2], length.out = 200)

margin <- function(draws) 4 * sd(draws) / sqrt(reps) + mean(draws) / n
checks <- rbind(
  theory_check(
    "Largest gap between the distributions",
    0,
    max(abs(ecdf(spectra)(grid) - pmp(grid, gamma))),
    2 / n
  ),
  theory_check(
    "Stieltjes transform",
    stieltjes_mp(-lambda, gamma),
    mean(transforms),
    margin(transforms)
  ),
  theory_check(
    "Variance",
    risk_asymptotic(gamma, lambda = lambda)$variance,
    mean(variances),
    margin(variances)
  ),
  theory_check("Variance, as printed", printed, mean(variances), margin(variances), "differs from")
)

figure <- ggplot(data.frame(x = spectra[spectra > 0]), aes(x)) +
  geom_histogram(
    aes(y = after_stat(density) * min(1, 1 / gamma), fill = "Nonzero eigenvalues"),
    breaks = seq(edges[1] - 0.2, edges[2] + 0.2, length.out = 50),
    alpha = 0.6
  ) +
  geom_function(
    aes(linetype = "Marchenko-Pastur density"),
    fun = dmp,
    args = list(gamma),
    xlim = edges,
    n = 500
  ) +
  labs(
    x = "Eigenvalue of X'X / n",
    y = "Density",
    fill = NULL,
    linetype = NULL,
    subtitle = sprintf("A further share %.2g of the eigenvalues is zero", pmp(0, gamma))
  ) +
  style_interpolearn()
