n <- 40
radius <- 0.002
noise <- 0.1

data <- simulate(problem_regression(n, f = function(x) sin(6 * x), noise = noise))
smooth <- fit_kernel(data$x, data$y, kernel_gaussian(0.3), lambda = 0.001)
spiked <- add_spikes(smooth, radius)

# Random test points would rarely hit a spike, so integrate on a fine grid.
grid <- seq(-0.01, 1.01, by = radius / 200)
added <- sum((predict(spiked, grid) - predict(smooth, grid))^2) * radius / 200
bound <- 2 / 3 * radius * sum(residuals(smooth)^2)

checks <- rbind(
  theory_check("Largest training residual", 0, max(abs(residuals(spiked))), 1e-12),
  theory_check(
    "Squared norm of the spikes, against its bound",
    bound,
    added,
    bound / 1000,
    "is at most"
  ),
  theory_check("The same, against a third of it", bound / 3, added, 0, "is at least")
)

figure <- autoplot(spiked) + labs(subtitle = "A kernel ridge fit, with spikes")
