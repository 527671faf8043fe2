bandwidth <- 0.25
draws <- 50000
noise <- 0

x <- c(0.1, 0.35, 0.5, 0.9)
y <- c(-0.5, 0.8, 0.6, -1)
fit <- fit_gp(x, y, kernel_gaussian(bandwidth), noise, intercept = FALSE)
posterior <- predict(fit, 0.7, "interval")

# With no formula: draw functions from the prior, and regress f(0.7) on their values at x.
prior <- t(simulate(fit, draws, newdata = c(x, 0.7), prior = TRUE))
observed <- prior[, 1:4] + rnorm(4 * draws, sd = sqrt(noise))
regression <- lm(prior[, 5] ~ observed - 1)
mean_error <- sqrt(sum(y * vcov(regression) %*% y))

checks <- rbind(
  theory_check("Posterior mean at 0.7", posterior$mean, sum(coef(regression) * y), 4 * mean_error),
  theory_check(
    "Posterior sd at 0.7",
    posterior$sd,
    sigma(regression),
    4 * posterior$sd / sqrt(2 * draws)
  ),
  theory_check(
    "Largest posterior sd at the data",
    sqrt(noise),
    max(predict(fit, x, "sd")),
    1e-6,
    "is at most"
  )
)

figure <- autoplot(fit, draws = 5)
