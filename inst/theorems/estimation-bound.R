n <- 100
reps <- 4000

# One constant feature, y = 1 or -1 with mean mu, the absolute loss, and |theta| <= 1: so G = R = D
# = 1. The risk is 1 - mu theta. The empirical minimiser is the sign of the sample's mean, and the
# best is 1.
excess <- function(n, mu) mu * (1 - sign(2 * rbinom(reps, n, (1 + mu) / 2) - n))
exact <- function(n, mu) {
  mu * (pbinom(n / 2, n, (1 + mu) / 2) + pbinom((n - 1) / 2, n, (1 + mu) / 2))
}
draws <- excess(n, 0.1)
sizes <- round(n * 2^(-3:6))
table <- data.frame(n = sizes, fixed = sapply(sizes, function(n) mean(excess(n, 0.1))))
table$hardest <- sapply(sizes, function(n) mean(excess(n, 0.75 / sqrt(n))))

checks <- rbind(
  theory_check(
    "Excess risk, against the binomial law",
    exact(n, 0.1),
    mean(draws),
    4 * sd(draws) / sqrt(reps)
  ),
  theory_check(
    "Largest excess risk over 2 G R D / sqrt(n)",
    1,
    max(table[-1] * sqrt(sizes) / 2),
    0,
    "is at most"
  )
)

figure <- ggplot(table, aes(n)) +
  geom_line(aes(y = 2 / sqrt(n), linetype = "The bound")) +
  geom_point(aes(y = hardest, colour = "Mean 0.75 / sqrt(n)")) +
  geom_point(aes(y = fixed, colour = "Mean 0.1"), table[table$fixed > 0, ]) +
  scale_x_log10() +
  scale_y_log10() +
  style_interpolearn() +
  labs(x = "Training rows, n", y = "Excess risk", colour = NULL, linetype = NULL)
