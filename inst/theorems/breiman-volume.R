n <- 100
reps <- 1000

volumes <- function(n, reps, trees) {
  sapply(simulate(problem_regression(n, d = 2), reps), function(data) {
    fit <- fit_forest(
      data$x,
      data$y,
      trees = max(trees[is.finite(trees)], 1),
      mtry = 1,
      domain = c(0, 1)
    )
    vapply(trees, interpolation_volume, 1, fit = fit)
  })
}
margin <- function(draws) 4 * sd(draws) / sqrt(length(draws))
pairs <- volumes(2, reps, Inf)
counts <- c(1, 3, 10, 30, 100, 300, Inf)
many <- volumes(n, 50, counts)
limit <- many[length(counts), ]

checks <- rbind(
  theory_check("Mean volume for two points", volume_breiman(2, 2), mean(pairs), margin(pairs)),
  theory_check(
    "The same, against the printed bound",
    (1 - 2^-2)^2 / 2 + margin(pairs),
    mean(pairs),
    0,
    "is at least"
  ),
  theory_check("Mean volume for n points", volume_breiman(n, 2), mean(limit), margin(limit)),
  theory_check(
    "300 trees over infinitely many, at least",
    1,
    min(many[6, ] / limit),
    1e-9,
    "is at least"
  )
)

figure <- ggplot(data.frame(trees = counts, volume = rowMeans(many))[-7, ], aes(trees, volume)) +
  geom_hline(yintercept = volume_breiman(n, 2), linetype = "dotted") +
  geom_line(colour = "grey60") +
  geom_point(size = 2) +
  scale_x_log10() +
  scale_y_log10() +
  labs(x = "Trees", y = "Volume of the interpolation zone", caption = "The dotted line is 1 / n.") +
  style_interpolearn()
