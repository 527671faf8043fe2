bandwidth <- 0.2
noise <- 1e-4
reps <- 30

kernel <- kernel_gaussian(bandwidth)
centres <- c(0.2, 0.5, 0.9)
weights <- c(1, -1, 0.7)
target <- function(x) drop(kernel_matrix(kernel, x, centres) %*% weights)
target_norm2 <- sum(weights * target(centres))
grid <- seq(0, 1, length.out = 300)

# The error at x is at most the posterior sd there, times the norm of the error in the RKHS.
one_fit <- function(n, noise = 0) {
  x <- runif(n)
  fit <- fit_gp(x, target(x) + rnorm(n, sd = sqrt(noise)), kernel, intercept = FALSE)
  errors <- abs(predict(fit, grid) - target(grid))
  bound <- predict(fit, grid, "sd") * sqrt(max(target_norm2 - sum(coef(fit) * target(x)), 0))
  c(error = max(errors), excess = max(errors - bound))
}
sizes <- seq(2, 16, by = 2)
runs <- lapply(sizes, function(n) replicate(reps, one_fit(n)))
errors <- sapply(runs, function(run) median(run["error", ]))
noisy <- sapply(sizes, function(n) median(replicate(reps, one_fit(n, noise))["error", ]))

# Beyond a few points, rounding is as large as the bound.
checks <- rbind(
  theory_check(
    "Error beyond the bound, up to n = 6",
    0,
    max(sapply(runs[1:3], function(run) run["excess", ])),
    1e-5,
    "is at most"
  ),
  theory_check("Median error at n = 16", 1e-4, errors[8], 0, "is at most"),
  theory_check("The same with noise", 10 * sqrt(noise), noisy[8], 0, "is at least")
)

table <- data.frame(
  n = sizes,
  error = c(errors, noisy),
  data = rep(c("No noise", paste("Noise of sd", signif(sqrt(noise), 2))), each = 8)
)
figure <- ggplot(table, aes(n, error, colour = data)) +
  geom_line() +
  geom_point(size = 2) +
  scale_y_log10() +
  labs(x = "Training rows, n", y = "Largest error (median)", colour = NULL) +
  style_interpolearn()
