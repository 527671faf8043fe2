# Every estimator, with settings that are quick and, on distinct rows with p > n, interpolate.
# `traits` says which properties apply to it:
# * random: it draws, so the order of rows or columns changes it in law only;
# * smoother: it has smoother_weights(); loo: and exact loo_residuals();
# * numbers, classes: the outcomes that it takes;
# * shifts: adding a constant to y adds it to the predictions.
estimator <- function(fit, traits, ...) {
  settings <- list(...)
  list(
    fit = function(x, y, ...) do.call(fit, c(list(x, y), utils::modifyList(settings, list(...)))),
    traits = strsplit(traits, " ")[[1]]
  )
}

estimators <- list(
  linear = estimator(fit_linear, "numbers classes shifts smoother loo"),
  descent = estimator(fit_descent, "numbers classes shifts", method = "newton", iterations = 50),
  max_margin = estimator(fit_max_margin, "classes", cost = 1000),
  single_index = estimator(fit_single_index, "numbers", link = "leaky_relu"),
  features = estimator(fit_features, "numbers classes shifts smoother loo random", width = 300),
  kernel = estimator(fit_kernel, "numbers classes shifts smoother loo", kernel = kernel_laplace(5)),
  gp = estimator(fit_gp, "numbers shifts smoother loo", kernel = kernel_laplace(5)),
  network = estimator(fit_network, "numbers classes random", width = 64, method = "momentum"),
  knn = estimator(fit_knn, "numbers classes shifts smoother loo", k = 1),
  hilbert = estimator(fit_nadaraya_watson, "numbers classes shifts smoother loo"),
  forest = estimator(fit_forest, "numbers classes shifts smoother random", trees = 20),
  median = estimator(
    fit_forest,
    "numbers classes shifts smoother random",
    split = "median",
    trees = 20
  ),
  adaptive = estimator(
    fit_forest,
    "numbers classes shifts smoother random",
    split = "adaptive",
    trees = 20
  ),
  boost = estimator(fit_boost, "numbers classes shifts smoother random", rounds = 60),
  spiked = estimator(
    function(x, y, ...) add_spikes(fit_linear(x, y, lambda = 1, ...)),
    "numbers shifts smoother"
  )
)

# One test for each estimator that has these traits. `code(fit, outcome, traits)` gets a function
# that fits with a fixed seed, and one that turns numbers into an outcome which that estimator
# takes.
test_estimators <- function(title, traits, code) {
  for (name in names(estimators)) {
    entry <- estimators[[name]]
    if (all(traits %in% entry$traits)) {
      fit <- function(...) withr::with_seed(1, entry$fit(...))
      outcome <- if ("numbers" %in% entry$traits) {
        identity
      } else {
        function(y) factor(y > stats::median(y))
      }
      testthat::test_that(paste0(name, ": ", title), {
        set.seed(2)
        code(fit, outcome, entry$traits)
      })
    }
  }
}

scores <- function(fit, newdata = NULL, ...) predict(fit, newdata, type = "score", ...)
