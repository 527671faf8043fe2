n <- 20
noise <- 0.25
reps <- 40

link <- function(t) t + sin(t) / 2
one_draw <- function(p) {
  theta <- rep(1 / sqrt(p), p)
  x <- matrix(sample(c(-1, 1), n * p, TRUE), n)
  y <- link(c(x %*% theta)) + rnorm(n, sd = sqrt(noise))
  distance <- function(start) {
    sqrt(sum((coef(fit_single_index(x, y, link, start = start)) - theta)^2))
  }
  c(nearby = distance(theta), least_norm = distance(0))
}
widths <- round(n * c(2.5, 5, 10, 25, 100))
draws <- lapply(widths, function(p) replicate(reps, one_draw(p)))
means <- sapply(draws, rowMeans)
errors <- sapply(draws, function(d) apply(d, 1, sd)) / sqrt(reps)

# Between the two largest widths. Replacing p by p - n, as the exact law would, moves it by 0.01.
slope <- diff(log(means[1, 4:5])) / log(4)
checks <- rbind(
  theory_check(
    "Exponent of p in the nearby point's distance",
    -0.5,
    slope,
    0.02 + 4 * sqrt(sum((errors / means)[1, 4:5]^2)) / log(4)
  ),
  theory_check("Distance of the least-norm fit, at the largest p", 1, means[[2, 5]], 0.02)
)

kinds <- c("Started at the truth", "Started at zero: the least norm")
table <- data.frame(p = rep(widths, each = 2), distance = c(means), kind = kinds)
figure <- ggplot(table, aes(p, distance, colour = kind)) +
  geom_line() +
  geom_point() +
  scale_x_log10() +
  scale_y_log10() +
  style_interpolearn() +
  labs(x = "Predictors, p", y = "Distance to the true coefficients", colour = NULL)
