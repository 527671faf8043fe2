n <- 200
reps <- 10

data("Satellite", package = "mlbench", envir = environment())
rows <- sample(nrow(Satellite), 1500)
problem <- problem_data(scale(Satellite[rows, 1:36]), Satellite$classes[rows], n = n)
widths <- unique(round(n * c(10^seq(-1.3, 1.3, by = 0.1), 0.9, 1.1)))
maps <- list(Fourier = features_fourier(), ReLU = features_network("relu"))
curve <- risk_curve(problem, fit_features, list(width = widths, features = maps), reps = reps)
at <- function(width) curve[curve$width == width, ]

# Many features reproduce the kernel: each pair's error has the variance (1 + k^4 / 2 - k^2) /
# width.
k <- exp(-1 / 2)
products <- replicate(400, tcrossprod(feature_matrix(features_fourier(1), 0:1, 100))[1, 2])
spread <- sqrt((1 + k^4 / 2 - k^2) / 100)

checks <- rbind(
  theory_check(
    paste(names(maps), "median loss at the threshold, over the widest"),
    10,
    at(n)$median / at(max(widths))$median,
    0,
    "is at least"
  ),
  theory_check(
    paste(names(maps), "training loss beyond the threshold"),
    0,
    at(max(widths))$train,
    1e-10
  ),
  theory_check(
    paste(names(maps), "norm at the widest, against 1.1 n"),
    at(round(1.1 * n))$norm,
    at(max(widths))$norm,
    0,
    "is at most"
  ),
  theory_check("Mean product of features", k, mean(products), 4 * spread / 20),
  theory_check("Its standard deviation", spread, sd(products), 4 * spread / sqrt(800)),
  theory_check(
    "Mean product, with the printed scale",
    k / 4,
    mean(products),
    4 * spread / 20,
    "differs from"
  )
)

figure <- autoplot(curve, measure = c("risk", "norm", "train"))
