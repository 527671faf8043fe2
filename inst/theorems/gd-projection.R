n <- 20
p <- 50
noise <- 1

data <- simulate(problem_linear(n, p, noise = noise))
start <- rnorm(p)
nearest <- start + c(crossprod(data$x, solve(tcrossprod(data$x), data$y - data$x %*% start)))
methods <- c("gd", "sgd", "momentum", "nesterov", "normalized", "newton", "flow", "adagrad", "adam")
fits <- lapply(methods, function(method) {
  fit_descent(data$x, data$y, method = method, start = start, intercept = FALSE, iterations = 20000)
})
misses <- vapply(fits, function(fit) sqrt(sum((coef(fit) - nearest)^2) / sum(nearest^2)), 1)

# With p < n, a fixed step of SGD settles only if the rows can all be fitted.
tall <- simulate(problem_linear(p, n))
settles <- function(y) {
  tail(trajectory(fit_descent(tall$x, y, method = "sgd", iterations = 20000))$distance, 1)
}

checks <- rbind(
  theory_check("Worst miss of the seven row-space methods", 0, max(misses[1:7]), 1e-7),
  theory_check("Adam's training error", 0, glance(fits[[9]])$train, 1e-3),
  theory_check("Least miss of Adagrad and Adam", 0, min(misses[8:9]), 0.01, "differs from"),
  theory_check("SGD's last distance, p < n, no noise", 0, settles(tall$x[, 1]), 1e-7),
  theory_check("The same with noise", 0, settles(tall$y), 0.01, "differs from")
)

table <- do.call(rbind, Map(cbind, lapply(fits, trajectory), method = methods))
shown <- table$iteration > 0 & table$method %in% c("gd", "sgd", "nesterov", "adagrad", "adam")
figure <- ggplot(table[shown, ], aes(iteration, distance, colour = method)) +
  geom_line(linewidth = 0.8) +
  scale_x_log10() +
  scale_y_log10() +
  style_interpolearn() +
  labs(x = "Iteration", y = "Distance to the nearest interpolator", colour = NULL)
