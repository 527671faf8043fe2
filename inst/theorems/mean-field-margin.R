width <- 100
iterations <- 1e4

train <- function(x, y, ...) {
  fit_network(
    x,
    y,
    width,
    parametrization = "mean_field",
    loss = "exponential",
    method = "normalized",
    iterations = iterations,
    ...
  )
}
known <- f1_margin(train(rbind(diag(2), -diag(2)), c(1, -1, 1, -1), intercept = FALSE))

x <- matrix(runif(48, -1, 1), 24)
y <- factor(x[, 1] * x[, 2] > 0)
fits <- list(
  "Mean field: the F1 margin" = train(x, y),
  "NTK: the kernel's margin" = fit_max_margin(x, y, kernel_ntk(sigma_b = 1))
)
bounds <- f1_margin(fits[[1]])

checks <- rbind(
  theory_check(c("Margin reached on the cross", "Its upper bound"), 0.25, unname(known), 0.005),
  theory_check(
    "Margin on random points, against its upper bound",
    bounds[["upper"]],
    bounds[["lower"]],
    0,
    "is at most"
  )
)

grid <- expand.grid(x1 = seq(-1, 1, by = 0.02), x2 = seq(-1, 1, by = 0.02))
table <- do.call(
  rbind,
  Map(
    function(fit, name) cbind(grid, class = predict(fit, as.matrix(grid)), name),
    fits,
    names(fits)
  )
)
figure <- ggplot(table, aes(x1, x2, fill = class)) +
  geom_raster(alpha = 0.3) +
  geom_point(data = data.frame(x1 = x[, 1], x2 = x[, 2], class = y), shape = 21, size = 2) +
  facet_wrap("name") +
  coord_equal() +
  style_interpolearn()
