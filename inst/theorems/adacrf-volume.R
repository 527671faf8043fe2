n <- 128
reps <- 20

settings <- expand.grid(n = ceiling(n / 2^(0:4)), d = 2:3)
volumes <- mapply(n = settings$n, d = settings$d, function(n, d) {
  vapply(simulate(problem_regression(n, d), reps), FUN.VALUE = 1, function(data) {
    interpolation_volume(fit_forest(data$x, data$y, "adaptive", Inf, domain = c(0, 1)))
  })
})
settings$volume <- colMeans(volumes)
settings$bound <- volume_adaptive_bound(settings$n, settings$d)
slopes <- sapply(split(settings, settings$d), function(part) {
  coef(lm(log(volume) ~ log(n), part))[[2]]
})

checks <- rbind(
  theory_check(
    "Mean volume over the bound, at worst",
    1,
    max(settings$volume / settings$bound),
    0,
    "is at most"
  ),
  theory_check(paste("Exponent of n, d =", 2:3), 1 - 2:3, slopes, 0.25)
)

figure <- ggplot(settings, aes(n, volume, colour = factor(d))) +
  geom_line(aes(y = bound)) +
  geom_point(size = 2) +
  scale_x_log10() +
  scale_y_log10() +
  labs(
    x = "Training rows, n",
    y = "Volume of the interpolation zone",
    colour = "d",
    caption = "Lines are the bound."
  ) +
  style_interpolearn()
