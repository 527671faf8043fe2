test_that("the Wishart risk has its known values and poles", {
  expect_close(unlist(risk_wishart(10, 20)), c(0.5, 10 / 9, 0.5 + 10 / 9))
  expect_close(risk_wishart(20, 10, signal = 7, noise = 2)$risk, 20 / 9)
  expect_equal(risk_wishart(10, 8:12)$variance, c(8, Inf, Inf, Inf, 10))
  expect_equal(risk_wishart(10, 9:11, noise = 0)$risk, c(0, 0, 1 / 11))
  expect_refusal(risk_wishart(1:2, 1:3), "argument", "`n`")
  expect_refusal(risk_wishart(10), "argument", "`p`")
})

test_that("a curve summarises its replicates, with no standard error near the threshold", {
  set.seed(1)
  curve <- risk_curve(problem_linear(20, signal = 2), over = list(p = 1:50), reps = 300)
  expect_named(curve, c("p", "risk", "se", "median", "bias", "variance", "train", "norm", "theory"))
  expect_equal(curve$p[is.na(curve$se)], 17:23)
  expect_equal(curve$theory, risk_wishart(20, 1:50, 2)$risk)
  far <- curve[abs(curve$p - 20) >= 8, ]
  expect_lt(max(abs(far$risk - far$theory) / far$se), 4.5)
  draws <- replicates(curve[curve$p == 40, ])
  expect_equal(draws$replicate, 1:300)
  expect_close(
    unlist(curve[40, c("risk", "se", "median")]),
    c(mean(draws$risk), sd(draws$risk) / sqrt(300), median(draws$risk))
  )

  on_data <- risk_curve(problem_data(mpg ~ ., mtcars), over = list(n = 3:20))
  expect_equal(on_data$n[is.na(on_data$se)], 8:14)
  expect_true(all(is.na(on_data[c("bias", "variance", "theory")])))
  expect_false(anyNA(risk_curve(problem_linear(20), over = list(p = 20), lambda = 0.1)$se))
})

test_that("bias and variance follow their exact laws", {
  set.seed(2)
  draws <- replicates(risk_curve(problem_linear(10), over = list(p = 1:11), reps = 2000))
  expect_gt(ks.test(draws$bias[draws$p == 11], "pbeta", 1 / 2, 5)$p.value, 1e-4)
  expect_gt(ks.test(1 / draws$variance[draws$p == 1], "pchisq", 10)$p.value, 1e-4)
})

test_that("a setting's result does not depend on the rest of the sweep", {
  sweep <- function(p, reps) {
    set.seed(3)
    draws <- replicates(risk_curve(problem_linear(15), over = list(p = p), reps = reps))
    draws$risk[draws$p == 30][1:3]
  }
  expect_close(sweep(30, 3), sweep(c(40:1, 30), 5))
})

test_that("a bad sweep is refused", {
  problem <- problem_linear(10, 5)
  expect_refusal(risk_curve(problem), "argument", "over")
  expect_refusal(risk_curve(problem, over = 1:3), "argument", "over")
  expect_refusal(risk_curve(problem, over = list(p = c(1, NA))), "argument", "NA")
  expect_refusal(risk_curve(problem, over = list(p = 2.5)), "argument", "`p`")
  expect_refusal(risk_curve(problem, over = list(lamda = 1)), "argument", "lamda")
  expect_refusal(risk_curve(problem, over = list(lambda = -1)), "argument", "lambda")
  expect_refusal(risk_curve(problem, over = list(lambda = 1), lambda = 2), "argument", "both")
  expect_refusal(risk_curve(problem, over = list(p = 1), reps = 0), "argument", "reps")
  expect_refusal(risk_curve(mtcars, over = list(p = 1)), "argument", "problem")
})

test_that("the plot marks theory, threshold and null risk, and shows medians at the peak", {
  set.seed(4)
  curve <- risk_curve(problem_linear(20, signal = 3), over = list(p = seq(2, 60, 2)))
  plot <- autoplot(curve)
  expect_draws(plot)
  expect_equal(plot$data$y, ifelse(is.na(curve$se), curve$median, curve$risk))
  expect_equal(layer_table(plot, "GeomVline")$x, 20)
  expect_equal(layer_table(plot, "GeomHline")$y, 3)
  theory <- layer_table(plot, "GeomLine")
  expect_equal(theory$y, risk_wishart(20, theory$x, 3)$risk)
  expect_equal(max(layer_table(autoplot(subset(curve, p < 15)), "GeomLine")$x), 14)

  expect_draws(autoplot(curve, split = TRUE, scale = "log"))
  expect_draws(autoplot(curve[1, ]))
  crossed <- list(p = c(5, 10, 30), lambda = c(0, 0.1), n = c(8, 20))
  expect_draws(autoplot(risk_curve(problem_linear(), over = crossed, reps = 1)))
  on_data <- risk_curve(problem_data(mpg ~ ., mtcars, 20), over = list(lambda = 10^(-3:3)))
  expect_draws(autoplot(on_data))
  expect_refusal(autoplot(on_data, split = TRUE), "unsupported", "bias")
})
