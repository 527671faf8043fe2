test_that("boosting is repeated trees on the residuals", {
  set.seed(1)
  x <- gaussian(80, 2)
  y <- x[, 1]^2 + rnorm(80) + 5
  z <- rbind(x, gaussian(10, 2))
  for (intercept in c(TRUE, FALSE)) {
    expected <- rep(intercept * mean(y), 90)
    for (round in 1:4) {
      expected <- expected + 0.5 * plain_cart(x, y - expected[1:80], z, 3, size = 5)
    }
    fit <- fit_boost(x, y, 4, 0.5, 3, mtry = 2, intercept = intercept, min_leaf_size = 5)
    expect_close(predict(fit, z), expected)
    expect_close(smoother_weights(fit, z) %*% y, expected)
  }
})

test_that("a path gives the smaller models, and each class has its own", {
  grow <- function(...) {
    set.seed(2)
    fit_boost(Species ~ ., iris, ...)
  }
  full <- grow(rounds = 12, ensembles = 3)
  expect_identical(full, grow(rounds = 12, ensembles = 3, threads = 1))
  expect_close(
    predict(full, type = "score", rounds = 5, ensembles = 2),
    predict(grow(5, ensembles = 2), type = "score")
  )
  expect_close(
    smoother_weights(full, output = "virginica") %*% (iris$Species == "virginica"),
    fitted(full, "score")[, 3]
  )
  expect_refusal(smoother_weights(full), "argument", "output")
  expect_refusal(predict(full, type = "prob"), "unsupported", "score")
  expect_refusal(predict(full, rounds = 13), "argument", "rounds")
  expect_true(interpolates(fit_boost(mpg ~ ., mtcars)))
  expect_draws(autoplot(full))
})
