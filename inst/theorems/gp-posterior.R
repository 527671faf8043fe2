bandwidth <- 0.25
draws <- 50000

x <- c(0.1, 0.35, 0.5, 0.9)
y <- c(-0.5, 0.8, 0.6, -1)
fit <- fit_gp(x, y, kernel_gaussian(bandwidth), intercept = FALSE)
posterior <- predict(fit, 0.7, "interval")

# With no formula: draw functions from the prior, and regress f(0.7) on their values at x.
prior <- t(simulate(fit, draws, newdata = c(x, 0.7), prior = TRUE))
regression <- lm(prior[, 5] ~ prior[, 1:4] - 1)
mean_error <- sqrt(sum(y * vcov(regression) %*% y))

checks <- rbind(
  theory_check("Posterior mean at 0.7", posterior$mean, sum(coef(regression) * y), 4 * mean_error),
  theory_check(
    "Posterior sd at 0.7",
    posterior$sd,
    sigma(regression),
    4 * posterior$sd / sqrt(2 * draws)
  ),
  theory_check("Largest posterior sd at the data", 0, max(predict(fit, x, "sd")), 1e-6)
)

figure <- autoplot(fit, draws = 5)
