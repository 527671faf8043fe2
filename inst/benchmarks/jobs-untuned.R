# Other shapes and kinds of data, from tiny to ten times the sizes of the main jobs.

# Singular values that fall by `decades`, in directions that mix the columns.
decaying <- function(decades) {
  function(x) {
    side <- min(dim(x))
    (x[, seq_len(side)] * rep(10^seq(0, -decades, length.out = side), each = nrow(x))) %*%
      gaussian(side, ncol(x))
  }
}

jobs$wide_large <- least_squares_job("Minimum-norm fit, 3,000 x 13,000", regression(3000, 13000))
jobs$very_wide <- least_squares_job("The same, 100 x 50,000", regression(100, 50000))
jobs$small <- least_squares_job("The same, 50 x 200", regression(50, 200))
jobs$square <- least_squares_job("The same, 1,500 x 1,510", regression(1500, 1510))
jobs$ill_wide <- least_squares_job(
  "The same, 600 x 3,000, ill conditioned",
  regression(600, 3000, decaying(3))
)
jobs$ill_tall <- least_squares_job(
  "Least squares, 20,000 x 200, ill conditioned",
  regression(20000, 200, decaying(3))
)
jobs$ill_ridge <- ridge_job(
  "Ridge path, 600 x 3,000, ill conditioned",
  regression(600, 3000, decaying(4))
)

with_factors <- function(d) {
  data.frame(y = d$y, d$x[, 1:10], lapply(1:5, function(j) cut(d$x[, 10 + j], qnorm(0:20 / 20))))
}
named_factors <- function(d) stats::setNames(with_factors(d), c("y", letters[1:15]))
jobs$short <- list(
  title = "Least squares, 1,000 x 10",
  data = regression(1000, 10),
  ours = jobs$tall$ours,
  peers = jobs$tall$peers
)
jobs$factors <- list(
  title = "y ~ ., 100,000 rows, five factors of 20 levels",
  data = regression(1e5, 15),
  ours = timed(
    function(frame) fit_linear(y ~ ., frame),
    function(fit, d) fitted(fit),
    named_factors
  ),
  peers = list(
    lm = timed(function(frame) lm(y ~ ., frame), function(fit, d) fitted(fit), named_factors)
  )
)

changed <- function(data, x = identity, y = identity) {
  function() {
    d <- data()
    list(x = x(d$x), z = x(d$z), y = y(d$y), truth = y(d$truth))
  }
}
in_classes <- function(count) {
  function(y) factor(pmin(pmax(ceiling(y / 28 * count), 1), count), seq_len(count))
}
tall_forest <- forest_jobs("forest_large", "1,000,000 x 20", friedman(1e6, 20, 1e4), 2, 6)[1]
tall_forest[[1]]$peers$ranger <- NULL
jobs <- c(
  jobs,
  forest_jobs("forest_tiny", "50 x 5", friedman(50, 5, 500), 500, 1)[1],
  forest_jobs(
    "forest_tied",
    "50,000 x 20 in ten values",
    changed(friedman(5e4, 20), function(x) round(9 * x)),
    20,
    6
  )[1],
  forest_jobs(
    "forest_binary",
    "10,000 x 500 of 0 and 1",
    changed(friedman(1e4, 500, 2000), round),
    20,
    166
  )[1],
  forest_jobs(
    "forest_classes",
    "20,000 x 20 in 100 classes",
    changed(friedman(2e4, 20, 2000), y = in_classes(100)),
    10,
    4,
    "classifier"
  )[1],
  forest_jobs(
    "forest_genes",
    "100 x 20,000 in two classes",
    changed(friedman(100, 2e4, 500), y = in_classes(2)),
    500,
    141,
    "classifier"
  )[1],
  tall_forest
)
jobs$forest_one_row <- jobs$forest_small_predict
jobs$forest_one_row$title <- "One prediction of the 2,000 x 20 forest"
jobs$forest_one_row$data <- function() {
  d <- jobs$forest_small$data()
  replace(d, c("z", "truth"), list(d$x[1, , drop = FALSE], d$y[1] + 1))
}

jobs$boost_tall <- jobs$boost
jobs$boost_tall$title <- "Exact L2-boosting, 50,000 x 20 in ten values"
jobs$boost_tall$data <- changed(friedman(5e4, 20), function(x) round(9 * x))

kernel_job <- function(title, data) {
  list(
    title = title,
    data = function() c(data(), lambda = 1e-6),
    ours = timed(function(d) {
      predict(fit_kernel(d$x, d$y, kernel_gaussian(d$bandwidth), d$lambda, FALSE), d$z)
    }),
    peers = list("scikit-learn" = "kernel_ridge_regression")
  )
}
jobs$kernel_small <- kernel_job("Kernel ridge, 200 x 10", smooth_data(200, 10, 3))
jobs$kernel_flat <- kernel_job("The same, 4,000 x 2, nearly singular", smooth_data(4000, 2, 1))
jobs$kernel_wide <- kernel_job("The same, 1,500 x 3,000", smooth_data(1500, 3000, 70))
jobs$gp <- list(
  title = "Gaussian process, 3,000 x 5, fit and 3,000 standard deviations",
  data = smooth_data(3000, 5, 2),
  ours = timed(function(d) {
    predict(fit_gp(d$x, d$y, kernel_gaussian(d$bandwidth), 0.01, FALSE), d$z, "sd")
  }),
  peers = list("scikit-learn" = "process_spread")
)
jobs$gp_likelihood <- list(
  title = "The same, 800 x 5, by maximum likelihood",
  data = smooth_data(800, 5, 2),
  ours = timed(function(d) fit_gp(d$x, d$y, noise = "ml", intercept = FALSE), our_predict),
  peers = list("scikit-learn" = "process_likelihood"),
  agree = as_accurate
)
jobs$fourier_tall <- list(
  title = "Fourier features, 50,000 x 10, width 500, ridge",
  data = smooth_data(5e4, 10, 4),
  ours = timed(
    function(d) fit_features(d$x, d$y, 500, features_fourier(d$bandwidth), 1e-6),
    our_predict
  ),
  peers = list("scikit-learn" = "fourier_ridge"),
  agree = jobs$fourier$agree
)

jobs$knn_large <- knn_job(
  "1-NN, 2,000,000 x 3, 200,000 queries",
  cloud(2e6, 3, 2e5, 1),
  nabor = nabor_peer
)
jobs$knn_many <- knn_job(
  "200-NN, 20,000 x 5, 5,000 queries",
  cloud(2e4, 5, 5000, 200),
  nabor = nabor_peer
)
jobs$knn_small <- knn_job(
  "5-NN, 1,000 x 4, 1,000 queries",
  cloud(1000, 4, 1000, 5),
  nabor = nabor_peer
)
jobs$knn_30 <- knn_job("5-NN, 50,000 x 30, 5,000 queries", cloud(5e4, 30, 5000, 5))
jobs$knn_wide <- knn_job("5-NN, 3,000 x 3,000, 1,000 queries", cloud(3000, 3000, 1000, 5))
jobs$knn_one_row <- list(
  title = "One prediction of 5-NN, 100,000 x 10",
  data = function() {
    d <- cloud(1e5, 10, 2, 5)()
    replace(d, "z", list(d$z[1, , drop = FALSE]))
  },
  ours = timed(function(d) predict(d$fit, d$z), prepare = function(d) {
    c(d, fit = list(fit_knn(d$x, d$y, 5)))
  }),
  peers = list("scikit-learn" = "neighbours_predict", nabor = nabor_peer)
)

as_often_right <- function(ours, theirs, d) mean(sign(ours) == sign(theirs)) > 0.98
margins <- function(fit, d) predict(fit, d$x, type = "score")[, 2]
jobs$soft_margin <- list(
  title = "Soft margin, 50,000 x 20, cost 1",
  data = noisy_plane(5e4, 20, sign),
  ours = timed(function(d) fit_max_margin(d$x, d$y, cost = 1, intercept = FALSE), margins),
  peers = list(
    LiblineaR = timed(
      function(d) LiblineaR::LiblineaR(d$x, d$y, type = 3, bias = 0),
      function(fit, d) d$x %*% c(fit$W) * fit$ClassNames[1]
    )
  ),
  agree = as_often_right
)
jobs$soft_margin_wide <- jobs$soft_margin
jobs$soft_margin_wide$title <- "The same, 4,000 x 400"
jobs$soft_margin_wide$data <- noisy_plane(4000, 400, sign)
# LiblineaR stops short of the optimum here, so ours need only be as good.
jobs$soft_margin_wide$agree <- function(ours, theirs, d) {
  sum(pmax(1 - d$y * ours, 0)) <= sum(pmax(1 - d$y * theirs, 0))
}
jobs$soft_margin_short <- jobs$soft_margin
jobs$soft_margin_short$title <- "The same, 300 x 3,000"
jobs$soft_margin_short$data <- noisy_plane(300, 3000, sign)
jobs$kernel_margin <- list(
  title = "Soft margin, Gaussian kernel, 5,000 x 10, cost 1",
  data = noisy_plane(5000, 10, sign),
  ours = timed(function(d) fit_max_margin(d$x, d$y, kernel_gaussian(3), cost = 1), margins),
  peers = list("scikit-learn" = "kernel_margin"),
  agree = as_often_right
)
jobs$logistic <- list(
  title = "Logistic regression by Newton's method, 100,000 x 50",
  data = noisy_plane(1e5, 50, function(y) (y > 0) + 0),
  ours = timed(function(d) fit_descent(d$x, d$y, "logistic", "newton"), slopes),
  peers = list(
    glm.fit = timed(function(d) glm.fit(cbind(1, d$x), d$y, family = binomial())$coefficients[-1]),
    "scikit-learn" = "logistic_newton"
  )
)
short_descent <- function(title, n, p, loss) {
  slope <- if (loss == "squared") `-` else function(f, y) -y * plogis(-y * f)
  list(
    title = title,
    data = noisy_plane(n, p, sign),
    ours = timed(function(d) {
      coef(fit_descent(d$x, d$y, loss, iterations = 100, step = 0.01, intercept = FALSE))
    }),
    peers = list(
      "R loop" = timed(function(d) {
        options(matprod = "blas")
        theta <- numeric(p)
        for (t in 1:100) {
          theta <- theta - 0.01 / n * crossprod(d$x, slope(d$x %*% theta, d$y))
        }
        theta
      })
    )
  )
}
jobs$descent_wide <- short_descent(
  "100 steps of gradient descent, 1,000 x 5,000",
  1000,
  5000,
  "squared"
)
jobs$descent_tall <- short_descent(
  "The same on the logistic loss, 50,000 x 100",
  5e4,
  100,
  "logistic"
)
jobs$single_index <- list(
  title = "Single-index model, exponential link, 50,000 x 50",
  data = noisy_plane(5e4, 50, function(y) exp(y / 4)),
  ours = timed(function(d) coef(fit_single_index(d$x, d$y, "exp"))),
  peers = list(
    glm.fit = timed(function(d) {
      glm.fit(
        d$x,
        d$y,
        family = stats::gaussian("log"),
        control = list(epsilon = 1e-13)
      )$coefficients
    })
  )
)
