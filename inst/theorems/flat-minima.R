n <- 40
width <- 100

problem <- problem_regression(
  n,
  d = 8,
  f = function(x) pmax(x[, 1], 0),
  noise = 0,
  design = "gaussian"
)
data <- simulate(problem)
test <- matrix(rnorm(8000), ncol = 8)
train <- function(start, iterations = 50000) {
  fit_network(
    data$x,
    data$y,
    width,
    parametrization = "mean_field",
    method = "momentum",
    start = start,
    iterations = iterations,
    tolerance = 1e-4
  )
}
start <- coef(train(NULL, 0))
fits <- list(Flat = train(0.1 * start), Sharp = train(10 * start))

# Scaling a ReLU's input weights down and its output weight up leaves the function as it was.
fits$"Flat, rescaled" <- train(
  coef(fits$Flat) * ifelse(startsWith(names(start), "layer1"), 0.1, 10),
  0
)
errors <- sapply(fits, function(fit) mean((predict(fit, test) - pmax(test[, 1], 0))^2))
sharpness <- sapply(fits, hessian_eigenvalues)

checks <- rbind(
  theory_check(
    "Largest training error",
    0,
    max(sapply(fits, function(fit) glance(fit)$train)),
    1e-6
  ),
  theory_check("Sharpness, sharp over flat", 2, sharpness[[2]] / sharpness[[1]], 0, "is at least"),
  theory_check("Test error, sharp over flat", 2, errors[[2]] / errors[[1]], 0, "is at least"),
  theory_check(
    "Sharpness, rescaled over flat",
    2,
    sharpness[[3]] / sharpness[[1]],
    0,
    "is at least"
  ),
  theory_check("Test error, rescaled over flat", 1, errors[[3]] / errors[[1]], 1e-9)
)

table <- do.call(
  rbind,
  Map(cbind, lapply(fits, loss_slice), name = sprintf("%s: test error %.2g", names(fits), errors))
)
figure <- ggplot(table, aes(u, loss, colour = name)) +
  geom_line(linewidth = 0.8) +
  style_interpolearn() +
  labs(x = "Distance along the sharpest direction", y = "Training loss", colour = NULL)
