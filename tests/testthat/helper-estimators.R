# Every estimator, with settings that are quick. Its traits say which properties apply to it:
# * numbers, classes: the outcomes that it takes;
# * random: it draws, so the order of the columns changes it in law only;
# * shifts: adding a constant to y adds it to the predictions;
# * smoother: it has smoother_weights(); loo: and exact loo_residuals();
# * path: an argument, and values at which one fit, made with the last, can be read;
# * its family: linear, kernel, local or trees.
estimator <- function(fit, traits, ..., path = NULL) {
  settings <- list(...)
  list(
    fit = function(x, y, ...) do.call(fit, c(list(x, y), utils::modifyList(settings, list(...)))),
    traits = c(strsplit(traits, " ")[[1]], if (!is.null(path)) "path"),
    path = path
  )
}

smoother <- function(fit, traits, ...) {
  estimator(fit, paste("numbers classes shifts smoother", traits), ...)
}
penalties <- list(lambda = c(0, 0.01, 1))
tree_counts <- list(trees = c(1, 5, 20))

estimators <- list(
  linear = smoother(fit_linear, "loo linear", path = penalties),
  newton = estimator(
    fit_descent,
    "numbers classes shifts linear",
    method = "newton",
    iterations = 50
  ),
  descent = estimator(
    fit_descent,
    "numbers classes shifts",
    iterations = 1e5,
    path = list(iterations = c(3, 17, 40))
  ),
  max_margin = estimator(fit_max_margin, "classes", cost = 1000),
  single_index = estimator(fit_single_index, "numbers shifts linear", intercept = TRUE),
  features = smoother(fit_features, "loo random", width = 300, path = list(width = c(3, 20, 300))),
  kernel = smoother(fit_kernel, "loo kernel", kernel = kernel_laplace(5), path = penalties),
  gp = estimator(fit_gp, "numbers shifts smoother loo kernel", kernel = kernel_laplace(5)),
  network = estimator(
    fit_network,
    "numbers classes random",
    width = 64,
    method = "momentum",
    path = list(iterations = c(3, 17, 40))
  ),
  knn = smoother(fit_knn, "loo local", path = list(k = c(1, 2, 5))),
  hilbert = smoother(fit_nadaraya_watson, "loo local"),
  singular = smoother(
    fit_nadaraya_watson,
    "loo local",
    window = window_singular(1),
    bandwidth = 9,
    path = list(bandwidth = c(1, 6, 9))
  ),
  forest = smoother(fit_forest, "random trees", trees = 20, path = tree_counts),
  median = smoother(fit_forest, "random trees", split = "median", trees = 20, path = tree_counts),
  adaptive = smoother(fit_forest, "random", split = "adaptive", trees = 20, path = tree_counts),
  boost = smoother(fit_boost, "random trees", rounds = 60, path = list(rounds = c(1, 5, 20))),
  spiked = estimator(
    function(x, y, ...) add_spikes(fit_linear(x, y, 1, ...)),
    "numbers shifts smoother"
  )
)

# One test for each estimator that has all of `traits`, or is named in them. `code` can use:
# * fit(), which fits with a fixed seed;
# * outcome(), which turns numbers into an outcome that this estimator takes;
# * has(), for a trait; and `path`.
test_estimators <- function(title, traits, code) {
  code <- substitute(code)
  for (name in names(estimators)) {
    entry <- estimators[[name]]
    if (name %in% traits || all(traits %in% entry$traits)) {
      tools <- list(
        fit = function(...) withr::with_seed(1, entry$fit(...)),
        outcome = if ("numbers" %in% entry$traits) {
          identity
        } else {
          function(y) factor(rank(y, ties.method = "first") > length(y) / 2)
        },
        has = function(trait) trait %in% c(name, entry$traits),
        path = entry$path
      )
      withr::with_seed(
        2,
        eval(call("test_that", paste0(name, ": ", title), code), tools, parent.frame())
      )
    }
  }
}

scores <- function(fit, newdata = NULL, ...) predict(fit, newdata, type = "score", ...)

people <- function(n = 12) {
  data.frame(y = rnorm(n), a = rnorm(n), b = rnorm(n), g = factor(rep_len(c("u", "v", "w"), n)))
}
