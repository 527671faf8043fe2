# Writes the saved fits, curves and checkpoint that the tests keep for the current format version.
# Run it from the root of the checkout, once for each new version. Older folders stay as they are.
library(interpolearn)
folder <- file.path("tests", "testthat", paste0("format-", fit_linear(1:2, 1:2)$format))
if (dir.exists(folder)) {
  stop(folder, " exists: users have files like these, so they must not change.")
}
dir.create(folder)
set.seed(1)

rows <- function(n) data.frame(a = runif(n), b = runif(n), g = rep_len(c("u", "v"), n))
data <- transform(rows(10), y = rnorm(10), class = gl(2, 5))
numbers <- y ~ log1p(a) + b + g
classes <- class ~ a + b + g
fits <- list(
  linear = fit_linear(numbers, data, c(0, 0.1)),
  descent = fit_descent(classes, data, method = "sgd", iterations = 30),
  max_margin = fit_max_margin(classes, data, cost = 10),
  kernel_margin = fit_max_margin(classes, data, kernel_laplace()),
  single_index = fit_single_index(numbers, data, function(t) t + sin(t) / 2),
  fourier = fit_features(numbers, data, c(4, 30)),
  relu = fit_features(classes, data, 30, features_network()),
  features_limit = fit_features(numbers, data, Inf),
  kernel = fit_kernel(
    numbers,
    data,
    kernel_ntk() + 2 * kernel_centered_forest() * kernel_polynomial()
  ),
  gp = fit_gp(numbers, data, kernel_matern(), 0.1),
  network = fit_network(numbers, data, 5, 2, iterations = 20),
  knn = fit_knn(classes, data, 1:3),
  window = fit_nadaraya_watson(numbers, data, window_singular(), 0.7),
  forest = fit_forest(classes, data, trees = 3, bootstrap = TRUE),
  median = fit_forest(numbers, data, "median", 3, weights = 1:10),
  centered = fit_forest(numbers, data, "centered", Inf),
  adaptive = fit_forest(numbers, data, "adaptive", 3),
  boost = fit_boost(numbers, data, rounds = 3, ensembles = 2),
  spiked = add_spikes(fit_linear(numbers, data))
)
newdata <- rbind(rows(4), data[1, 1:3])
saveRDS(
  list(
    fits = fits,
    newdata = newdata,
    scores = lapply(fits, predict, newdata, type = "score"),
    train = lapply(fits, function(fit) glance(fit)$train)
  ),
  file.path(folder, "fits.rds")
)

curves <- list(
  linear = risk_curve(problem_linear(5), over = list(p = c(2, 5, 12)), reps = 3),
  resumable = risk_curve(
    problem_regression(10),
    fit_knn,
    list(k = 1:3),
    reps = 3,
    test_size = 20,
    checkpoint = file.path(folder, "checkpoint")
  )
)
saveRDS(curves, file.path(folder, "curves.rds"))
