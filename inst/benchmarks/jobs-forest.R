friedman <- function(n, d, queries = n) {
  function() {
    draw <- function(rows) {
      x <- matrix(runif(rows * d), rows, dimnames = list(NULL, paste0("x", 1:d)))
      mean <- 10 * sin(pi * x[, 1] * x[, 2]) + 20 * (x[, 3] - 0.5)^2 + 10 * x[, 4] + 5 * x[, 5]
      list(x = x, y = mean + rnorm(rows))
    }
    c(draw(n), stats::setNames(draw(queries), c("z", "truth")))
  }
}

# Random forests cannot agree digit for digit, so their test errors are compared.
as_accurate <- function(ours, theirs, d) {
  loss <- function(p) {
    if (is.factor(d$truth)) mean(p != as.integer(d$truth)) + 0.02 else mean((p - d$truth)^2)
  }
  loss(ours) < 1.1 * loss(theirs)
}

full_ranger <- function(d) {
  ranger::ranger(
    x = d$x,
    y = d$y,
    num.trees = d$trees,
    mtry = d$mtry,
    min.node.size = 1,
    replace = FALSE,
    sample.fraction = 1,
    oob.error = FALSE,
    num.threads = 2,
    verbose = FALSE
  )
}
ranger_predict <- function(fit, d) predict(fit, d$z, num.threads = 2, verbose = FALSE)$predictions
our_forest <- function(d) fit_forest(d$x, d$y, trees = d$trees, mtry = d$mtry)
our_predict <- function(fit, d) predict(fit, d$z)

forest_jobs <- function(id, shape, data, trees, mtry, python = "forest") {
  with_settings <- function() c(data(), trees = trees, mtry = mtry)
  predicting <- function(grow, use) {
    timed(function(both) use(both$fit, both$d), prepare = function(d) list(fit = grow(d), d = d))
  }
  stats::setNames(
    nm = paste0(id, c("", "_predict")),
    list(
      list(
        title = sprintf("Full forest, %s, %d trees", shape, trees),
        data = with_settings,
        ours = timed(our_forest, our_predict),
        agree = as_accurate,
        peers = list(ranger = timed(full_ranger, ranger_predict), "scikit-learn" = python)
      ),
      list(
        title = "Its predictions",
        data = with_settings,
        ours = predicting(our_forest, our_predict),
        agree = as_accurate,
        peers = list(
          ranger = predicting(full_ranger, ranger_predict),
          "scikit-learn" = paste0(python, "_predict")
        )
      )
    )
  )
}

letters_data <- function() {
  data("LetterRecognition", package = "mlbench", envir = environment())
  x <- as.matrix(LetterRecognition[-1])
  y <- LetterRecognition$lettr
  list(x = x[1:16000, ], y = y[1:16000], z = x[-(1:16000), ], truth = y[-(1:16000)])
}

jobs <- c(
  jobs,
  forest_jobs("forest_small", "2,000 x 20", friedman(2000, 20), 500, 6),
  forest_jobs("forest_tall", "100,000 x 20", friedman(1e5, 20), 20, 6),
  forest_jobs("forest_wide", "200 x 5,000", friedman(200, 5000, 2000), 200, 1666),
  forest_jobs("forest_letters", "LetterRecognition", letters_data, 200, 4, "classifier")
)

jobs$forest_memory <- list(
  title = "Megabytes of the 100,000 x 20 forest, ours with its data",
  data = jobs$forest_tall$data,
  ours = weighed(our_forest, our_predict),
  peers = list(ranger = weighed(full_ranger, ranger_predict)),
  agree = as_accurate
)

jobs$boost <- list(
  title = "Exact L2-boosting, 10,000 x 20, 200 rounds of 10 leaves",
  data = friedman(1e4, 20),
  ours = timed(function(d) fit_boost(d$x, d$y, shrinkage = 0.1, mtry = 20), our_predict),
  peers = list(
    gbm = timed(
      function(d) {
        gbm::gbm.fit(
          d$x,
          d$y,
          distribution = "gaussian",
          n.trees = 200,
          interaction.depth = 9,
          n.minobsinnode = 1,
          shrinkage = 0.1,
          bag.fraction = 1,
          verbose = FALSE
        )
      },
      function(fit, d) predict(fit, d$z, n.trees = 200)
    )
  ),
  agree = as_accurate
)
