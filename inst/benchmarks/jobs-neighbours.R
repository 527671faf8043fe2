cloud <- function(n, d, queries, k, shape = identity) {
  function() {
    rows <- shape(matrix(runif((n + queries) * d), ncol = d))
    list(x = rows[1:n, ], y = rowSums(rows[1:n, ]) + rnorm(n), z = rows[-(1:n), ], k = k)
  }
}

mean_of_rows <- function(index, d) rowMeans(matrix(d$y[index], nrow(d$z)))
nabor_peer <- timed(function(d) mean_of_rows(nabor::knn(d$x, d$z, d$k)$nn.idx, d))

knn_job <- function(title, data, ...) {
  list(
    title = title,
    data = data,
    ours = timed(function(d) predict(fit_knn(d$x, d$y, d$k), d$z)),
    peers = list(..., "scikit-learn" = "nearest_neighbours")
  )
}

jobs$knn_3 <- knn_job(
  "1-NN, 200,000 x 3, 200,000 queries",
  cloud(2e5, 3, 2e5, 1),
  nabor = nabor_peer
)
jobs$knn_10 <- knn_job(
  "10-NN, 50,000 x 10, 20,000 queries",
  cloud(5e4, 10, 2e4, 10),
  nabor = nabor_peer
)
jobs$knn_100 <- knn_job("10-NN, 20,000 x 100, 5,000 queries", cloud(2e4, 100, 5000, 10))
jobs$knn_clustered <- knn_job(
  "The same in 20 tight clusters",
  cloud(2e4, 100, 5000, 10, function(x) x / 100 + gaussian(20, 100)[sample(20, nrow(x), TRUE), ])
)
jobs$knn_low_rank <- knn_job(
  "The same of rank 5",
  cloud(2e4, 100, 5000, 10, function(x) x[, 1:5] %*% gaussian(5, 100))
)

jobs$hilbert <- list(
  title = "Hilbert kernel, 20,000 x 2, 5,000 queries",
  data = cloud(2e4, 2, 5000, 1),
  ours = timed(function(d) predict(fit_nadaraya_watson(d$x, d$y), d$z)),
  peers = list(
    "gstat::idw" = timed(function(d) {
      gstat::idw(
        y ~ 1,
        ~ X1 + X2,
        data.frame(d$x, y = d$y),
        data.frame(d$z),
        idp = 2,
        debug.level = 0
      )$var1.pred
    })
  )
)
