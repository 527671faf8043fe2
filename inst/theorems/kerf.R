n <- 1024
reps <- 4

# The variance for noise 1 is the mean sum of squared weights, so no noise need be drawn.
settings <- expand.grid(n = ceiling(n / 4^(0:3)), d = c(2, 5, 12))
settings$variance <- mapply(n = settings$n, d = settings$d, function(n, d) {
  mean(replicate(reps, {
    data <- simulate(problem_regression(n, d), 2)
    fit <- fit_forest(data[[1]]$x, data[[1]]$y, "centered", Inf, "kernel", domain = c(0, 1))
    effective_parameters(fit, head(data[[2]]$x, 200)) / n
  }))
})
depth <- floor(log2(settings$n))
settings$overlap <- 2^depth / settings$n * kerf_overlap(settings$d, depth)
largest <- settings[settings$n == n, ]
smallest <- settings[settings$n == min(settings$n), ]

checks <- rbind(
  theory_check(
    paste("Variance at the largest n, against the smallest, d =", largest$d),
    smallest$variance,
    largest$variance,
    0,
    "is at most"
  ),
  theory_check(
    "Variance at d = 2, against the rough formula",
    largest$overlap[1],
    largest$variance[1],
    0.2 * largest$overlap[1]
  )
)

figure <- ggplot(settings, aes(n, variance, colour = factor(d))) +
  geom_line(aes(y = overlap)) +
  geom_point(size = 2) +
  scale_x_log10() +
  expand_limits(y = 0) +
  labs(
    x = "Training rows, n",
    y = "Variance over noise",
    colour = "d",
    caption = "Lines are kerf_overlap()."
  ) +
  style_interpolearn()
