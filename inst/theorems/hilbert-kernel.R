n <- 16384
reps <- 8

# The variance for noise 1 is the mean sum of squared weights, so no noise need be drawn.
sizes <- ceiling(n / 4^(5:0))
variances <- sapply(sizes, function(n) {
  mean(replicate(
    reps,
    effective_parameters(fit_nadaraya_watson(runif(n), numeric(n)), runif(100)) / n
  ))
})
data <- simulate(problem_regression(100))

checks <- rbind(
  theory_check(
    "Largest training residual",
    0,
    max(abs(residuals(fit_nadaraya_watson(data$x, data$y))))
  ),
  theory_check(
    "Variance at the largest n, over that at the least",
    0.5,
    variances[6] / variances[1],
    0,
    "is at most"
  ),
  theory_check(
    "The same, against a rate of n^(-1/3)",
    1024^(-1 / 3),
    variances[6] / variances[1],
    0,
    "is at least"
  )
)

figure <- ggplot(data.frame(n = sizes, variance = variances), aes(n, variance)) +
  geom_function(aes(colour = "1 / log(n)"), fun = function(n) 1 / log(n)) +
  geom_point(size = 2) +
  scale_x_log10() +
  expand_limits(y = 0) +
  labs(x = "Training rows, n", y = "Variance over noise", colour = NULL) +
  style_interpolearn()
