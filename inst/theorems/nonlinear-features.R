n <- 200
d <- 200
reps <- 8

# Signal and noise are 1. The smoother gives the variance with no noise drawn.
one_fit <- function(width) {
  x <- simulate(problem_linear(n + 500, d))
  z <- sqrt(width) * feature_matrix(features_network("abs"), x$x, width)
  train <- seq_len(n)
  weights <- smoother_weights(fit_linear(z[train, ], x$y[train], intercept = FALSE), z[-train, ])
  bias <- function(target) mean((weights %*% target[train] - target[-train])^2)
  c(
    variance = mean(rowSums(weights^2)),
    features = bias(z %*% rnorm(width) / sqrt(width)),
    linear = bias(x$mean)
  )
}
gamma <- c(0.2, 0.4, 0.6, 1.5, 2, 3, 5)
runs <- lapply(round(gamma * n), function(width) replicate(reps, one_fit(width)))
at_two <- runs[[5]]
margin <- 4 * apply(at_two, 1, sd) / sqrt(reps)

# The limit is approached as d grows; at this size the variance is about 12 / d too high.
checks <- rbind(
  theory_check("Variance at gamma = 2", 1, mean(at_two["variance", ]), margin[1] + 12 / d),
  theory_check(
    "Bias, for a target linear in the features",
    0.5,
    mean(at_two["features", ]),
    margin[2] + 12 / d
  ),
  theory_check("Bias, for a target linear in x", 2, mean(at_two["linear", ]), margin[3] + 12 / d),
  theory_check(
    "The same, against the theorem's",
    0.5,
    mean(at_two["linear", ]),
    margin[3] + 12 / d,
    "differs from"
  )
)

parts <- c("Variance", "Bias, target linear in the features", "Bias, target linear in x")
fine <- setdiff(seq(10, 500) / 100, 1)
limit <- risk_asymptotic(fine)
lines <- data.frame(
  gamma = fine,
  value = c(limit$variance, limit$bias, 1 + limit$variance),
  part = rep(parts, each = length(fine))
)
points <- data.frame(gamma = rep(gamma, each = 3), value = c(sapply(runs, rowMeans)), part = parts)
figure <- ggplot(lines, aes(gamma, value, colour = part)) +
  geom_line() +
  geom_point(data = points, shape = 4, size = 3, stroke = 1) +
  coord_cartesian(ylim = c(0, 5)) +
  labs(x = "Features over rows, gamma", y = NULL, colour = NULL) +
  style_interpolearn() +
  theme(legend.direction = "vertical")
