test_that("the golden case has its values", {
  x <- rbind(c(0.1, 0.1), c(0.2, 0.7), c(0.4, 0.3), c(0.9, 0.2))
  infinite <- function(...) {
    fit_forest(x, c(1, 2, 4, 8), trees = Inf, domain = c(0, 1), empty = 0, ...)
  }
  at <- function(...) predict(infinite(...), c(0.3, 0.2))
  expect_close(
    c(at("centered"), at("centered", aggregate = "all"), at("centered", aggregate = "kernel")),
    c(3.375, 3.375, 23 / 7)
  )
  expect_close(
    c(at("centered", depth = 3), at("centered", depth = 3, aggregate = "all")),
    c(23 / 7, 2.875)
  )
  expect_close(smoother_weights(infinite("adaptive"), c(0.3, 0.2)), c(3, 0, 4, 1) / 8)
  expect_close(smoother_weights(infinite("median"), c(0.3, 0.2)), c(2, 1, 0, 1) / 4)
  expect_close(
    c(interpolation_volume(infinite("adaptive")), interpolation_volume(infinite("median"))),
    c(13 / 64, 0.22)
  )
})

test_that("infinite forests equal the enumeration of all paths", {
  set.seed(1)
  for (d in 1:3) {
    x <- rbind(uniform(6, d), matrix(sample(0:4 / 4, 4 * d, TRUE), 4), 0.1, 0.1)
    z <- rbind(uniform(2, d), x[7:8, , drop = FALSE], 0, 1)
    for (split in c("centered", "adaptive", "median")) {
      depth <- if (split == "centered") 4 else Inf
      for (aggregate in c("nonempty", "all", "kernel")) {
        fit <- fit_forest(
          x,
          rnorm(12),
          split,
          Inf,
          aggregate,
          depth = depth,
          domain = c(0, 1),
          empty = 0
        )
        expected <- t(apply(
          z,
          1,
          enumerated_weights,
          x = x,
          split = split,
          aggregate = aggregate,
          depth = depth
        ))
        expect_close(smoother_weights(fit, z), expected, 1e-13)
        expect_close(predict(fit, z), expected %*% fit$y, 1e-13)
      }
      boxes <- t(apply(x, 1, function(point) {
        leaves <- enumerate_leaves(x, point, split, depth)
        c(
          do.call(pmax, lapply(leaves, `[[`, "lower")),
          do.call(pmin, lapply(leaves, `[[`, "upper"))
        )
      }))
      alone <- !duplicated(boxes) & !duplicated(boxes, fromLast = TRUE)
      sides <- boxes[alone, d + 1:d, drop = FALSE] - boxes[alone, 1:d, drop = FALSE]
      expect_close(interpolation_volume(fit), sum(apply(sides, 1, prod)))
    }
  }
})

test_that("finite forests converge to the infinite one", {
  set.seed(2)
  x <- uniform(6, 2)
  y <- rnorm(6)
  z <- uniform(10, 2)
  for (split in c("centered", "adaptive", "median")) {
    grow <- function(trees) fit_forest(x, y, split, trees, "all", domain = c(0, 1), empty = 0)
    many <- grow(3000)
    each <- tree_predictions(many, z)
    errors <- apply(replace(each, is.na(each), 0), 1, sd) / sqrt(3000)
    expect_true(all(abs(predict(many, z) - predict(grow(Inf), z)) <= 4 * errors + 1e-12))
    expect_close(interpolation_volume(many), interpolation_volume(grow(Inf)))
  }
  breiman <- fit_forest(x, y, trees = 3000, mtry = 1)
  expect_close(interpolation_volume(breiman), interpolation_volume(breiman, Inf))
  expect_equal(interpolation_volume(breiman, trees = 1), 1)
  expect_refusal(
    interpolation_volume(fit_forest(x, y, trees = 1, mtry = 2), Inf),
    "unsupported",
    "mtry"
  )
})

test_that("the midpoint rules survive close points, deep trees and queries outside", {
  looping <- rbind(c(0.1, 0.1), c(0.1, 0.2), c(0.9, 0.1), c(0.9, 0.1 + 2^-51))
  for (trees in c(20, Inf)) {
    expect_close(fitted(fit_forest(looping, 1:4, "adaptive", trees, domain = c(0, 1))), 1:4)
    expect_close(fitted(fit_forest(looping[1:3, ], 1:3, "centered", trees, depth = 120)), 1:3)
    fit <- fit_forest(c(10, 20, 50), 1:3, "adaptive", trees)
    expect_equal(predict(fit, c(-1e308, 1e308)), c(1, 3))
  }
  set.seed(3)
  deep <- fit_forest(uniform(10, 2), 1:10, "centered", 1, depth = 60)
  expect_lte(tree_shapes(deep)$leaves, 601)
  expect_equal(predict(deep, c(0.5, 0.5)), 5.5)
  wide <- fit_forest(uniform(3, 1000), 1:3, "centered", Inf, "kernel", depth = 52)
  expect_close(fitted(wide), 1:3)
})

test_that("an infinite forest that costs too much is refused", {
  x <- matrix(1:2048, 1024, 30)
  for (split in c("cart", "centered", "adaptive", "median")) {
    expect_refusal(fit_forest(x, 1:1024, split, Inf), "unsupported", "finitely many")
  }
})

test_that("the closed forms have their reference values", {
  expect_close(
    round(risk_centered_forest(1024, c(1, 2, 3, 5))$risk, 3),
    c(0.368, 0.217, 0.180, 0.156)
  )
  expect_close(round(prob_all_cells_empty(c(64, 1024), 2), 4), c(0.0161, 0.0024))
  expect_close(prob_empty_cell(2^50), exp(-1))
  expect_close(prob_all_cells_empty(100, 1), prob_empty_cell(100))
  expect_close(round(kerf_overlap(c(2, 5, 2), c(10, 10, 30)), 2), c(0.42, 0.13, 0.28))
  expect_close(
    signif(volume_adaptive_bound(256, 2:4) / volume_breiman(256, 2:4), 2),
    c(8.3, 24, 69)
  )
})
