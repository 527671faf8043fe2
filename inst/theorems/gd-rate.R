n <- 20
p <- 50
noise <- 1

data <- simulate(problem_linear(n, p, noise = noise))
values <- svd(data$x)$d^2 / n
descend <- function(step) {
  trajectory(fit_descent(data$x, data$y, step = step, iterations = 100, intercept = FALSE))
}
paths <- list(
  "1 / M" = descend(NULL),
  "2 / (M + m)" = descend("optimal"),
  "0.1 / M" = descend(0.1 / max(values))
)
late_rate <- function(path) exp(diff(tail(log(path$distance), 2)) / diff(tail(path$iteration, 2)))
printed <- function(path) path$distance[1] * (1 - min(values) / max(values))^path$iteration

checks <- rbind(
  theory_check(
    "Distance over its bound, step 1 / M",
    1,
    max(paths[[1]]$distance / printed(paths[[1]])),
    1e-6,
    "is at most"
  ),
  theory_check(
    "The same bound, for a tenth of that step",
    1,
    max(paths[[3]]$distance / printed(paths[[3]])),
    0.1,
    "differs from"
  ),
  theory_check(
    "Contraction at the optimal step",
    diff(range(values)) / sum(range(values)),
    late_rate(paths[[2]]),
    0.01
  )
)

table <- do.call(rbind, Map(cbind, paths, step = names(paths)))
figure <- ggplot(table, aes(iteration, distance, colour = step)) +
  geom_line(aes(y = bound, linetype = "Bound")) +
  geom_point() +
  scale_y_log10() +
  style_interpolearn() +
  labs(x = "Iteration", y = "Distance to the limit", colour = "Step", linetype = NULL)
