width <- 1024
reps <- 200

x <- c(-1, -0.2, 0.7)
y <- c(0.5, -1, 1)
z <- 0.3
time <- 2
train <- function(width, steps = 100) {
  fit_network(
    x,
    y,
    width,
    activation = "erf",
    sigma_b = 0.5,
    iterations = steps,
    step = time / steps
  )
}
infinite <- fit_kernel(x, y, kernel_ntk(1, "erf", sigma_b = 0.5), intercept = FALSE)
limit <- kernel_matrix(kernel_ntk(1, "erf", sigma_b = 0.5), x)

outputs <- replicate(reps, predict(train(width), z, iteration = c(0, 100)), simplify = "array")[
  1,
  ,
]
prior <- kernel_matrix(kernel_nngp(1, "erf", sigma_b = 0.5), z)[1, 1]
later <- predict(infinite, z, "interval", time = time)

widths <- round(width / 3^(4:0))
gaps <- sapply(widths, function(width) {
  rowMeans(replicate(30, {
    # More steps, so that their size does not hide the gap to the flow.
    fit <- train(width, 400)
    c(
      norm(empirical_ntk(fit, iteration = 0) - limit, "F"),
      glance(fit)$moved,
      max(abs(predict(fit) - linearization(fit)))
    )
  }))
})
slopes <- coef(lm(log(t(gaps)) ~ log(widths)))[2, ]

# A mean of 30 gaps has a relative error of about 0.13, so a slope over these widths has one of
# 0.04.
checks <- rbind(
  theory_check("Variance at the start", prior, mean(outputs[1, ]^2), 4 * prior * sqrt(2 / reps)),
  theory_check(
    "Kurtosis at the start",
    3,
    mean(outputs[1, ]^4) / mean(outputs[1, ]^2)^2,
    4 * sqrt(24 / reps)
  ),
  theory_check("Mean after training", later$mean, mean(outputs[2, ]), 4 * later$sd / sqrt(reps)),
  theory_check(
    "Variance after training",
    later$sd^2,
    var(outputs[2, ]),
    4 * later$sd^2 * sqrt(2 / reps)
  ),
  theory_check(
    paste("Exponent of the width in", c("the kernel's error", "the movement")),
    -0.5,
    slopes[1:2],
    0.16
  ),
  theory_check(
    "The same for the gap to the linearisation",
    -0.5 + 0.16,
    slopes[[3]],
    0,
    "is at most"
  )
)

kinds <- c("Kernel's error", "Parameters' movement", "Gap to the linearisation")
table <- data.frame(width = rep(widths, each = 3), gap = c(gaps), kind = factor(kinds, kinds))
figure <- ggplot(table, aes(width, gap, colour = kind)) +
  geom_line() +
  geom_point() +
  scale_x_log10() +
  scale_y_log10() +
  style_interpolearn() +
  labs(x = "Width", y = NULL, colour = NULL)
