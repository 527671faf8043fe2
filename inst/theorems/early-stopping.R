n <- 200
gamma <- 1
signal <- 5
noise <- 1
reps <- 30

p <- round(gamma * n)
gamma <- p / n
times <- 10^seq(-1.5, 2.5, by = 0.25)

# Given the design, the flow's risk is exact: it fits the share 1 - exp(-t x) of each direction.
risks <- sapply(simulate(problem_linear(n, p, signal), reps), function(data) {
  parts <- svd(data$x, nu = 0)
  x <- parts$d^2 / n
  energy <- drop(crossprod(parts$v, data$theta))^2
  fitted <- -expm1(-outer(x, times))
  signal - sum(energy) + colSums(energy * (1 - fitted)^2 + noise * fitted^2 / (n * x))
})
simulated <- data.frame(time = times, risk = rowMeans(risks), se = apply(risks, 1, sd) / sqrt(reps))

fine <- 10^seq(-1.5, 2.5, by = 0.02)
flow <- risk_early_stopping(gamma, fine, signal, noise)$risk
ridge <- risk_asymptotic(gamma, signal, noise, lambda = 1 / fine)$risk
probes <- simulated[c(5, 9, 13), ]
limits <- risk_early_stopping(gamma, probes$time, signal, noise)$risk
best <- risk_early_stopping(gamma, "optimal", signal, noise)$risk /
  risk_asymptotic(gamma, signal, noise, lambda = "optimal")$risk

checks <- rbind(
  theory_check(
    sprintf("Risk at time %.3g", probes$time),
    limits,
    probes$risk,
    4 * probes$se + limits / n
  ),
  theory_check(
    "Flow over ridge at time 1 / lambda, at worst",
    1.69,
    max(flow / ridge),
    0,
    "is at most"
  ),
  theory_check("Best flow over best ridge", 1, best, 0, "is at least"),
  theory_check("Best flow over best ridge", 1.22, best, 0, "is at most")
)

methods <- c("Gradient flow", "Ridge, with lambda = 1 / time")
figure <- ggplot(mapping = aes(time, risk, colour = method)) +
  geom_line(
    data = data.frame(
      time = fine,
      risk = c(flow, ridge),
      method = rep(methods, each = length(fine))
    )
  ) +
  geom_point(data = cbind(simulated, method = methods[1]), size = 2) +
  scale_x_log10() +
  expand_limits(y = 0) +
  labs(
    x = "Time",
    y = "Excess risk",
    colour = NULL,
    subtitle = "Lines are the limits, and points the simulation"
  ) +
  style_interpolearn()
