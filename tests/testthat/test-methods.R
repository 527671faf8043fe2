test_estimators("the standard methods work, with the same names", NULL, {
  data <- data.frame(gaussian(12, 14), group = c("a", "b"), y = outcome(rnorm(12)))
  kinds <- list(data, if (has("classes")) transform(data, y = gl(3, 4)))
  for (data in Filter(Negate(is.null), kinds)) {
    model <- fit(y ~ ., data)
    expect_equal(names(tidy(model))[1:2], c("term", "estimate"))
    expect_type(tidy(model)$estimate, "double")
    expect_equal(names(glance(model))[1:4], c("nobs", "predictors", "train", "interpolates"))
    expect_equal(nrow(glance(model)), 1)
    expect_equal(
      augment(model, data)[[if (is.factor(data$y)) ".pred_class" else ".pred"]],
      predict(model, data)
    )
    expect_output(print(summary(model)), "training error")
    expect_equal(nobs(model), 12)
    withr::with_pdf(NULL, expect_silent(plot(model)))
    expect_identical(withr::with_seed(1, update(model)), model)
    expect_identical(
      withr::with_seed(1, scores(update(model, data = data[-1, ]), data)),
      scores(fit(y ~ ., data[-1, ]), data)
    )
  }
})

test_that("update() changes what it is told to, and keeps the rest", {
  fit <- fit_linear(mpg ~ wt + log(hp) - 1, mtcars, lambda = 2, standardize = TRUE)
  same <- function(updated, ...) {
    expect_equal(coef(updated), coef(fit_linear(..., standardize = TRUE)))
  }
  same(update(fit, lambda = 1), mpg ~ wt + log(hp) - 1, mtcars, 1)
  same(update(fit, lambda = NULL), mpg ~ wt + log(hp) - 1, mtcars)
  same(update(fit, . ~ . - wt + qsec, data = mtcars), mpg ~ log(hp) + qsec - 1, mtcars, 2)
  same(update(fit, log(.) ~ .:am, data = mtcars), log(mpg) ~ (wt + log(hp) - 1):am, mtcars, 2)
  same(update(fit, x = mtcars[2:3], y = mtcars$mpg), mtcars[2:3], mtcars$mpg, 2)
  expect_refusal(update(fit, lamda = 1), "argument", "lamda")
  expect_refusal(update(fit, 1), "argument", "name")
  expect_refusal(update(fit, . ~ . - wt), "argument", "data")
  expect_refusal(update(fit, y = mtcars$qsec), "argument", "x, y")
  expect_refusal(update(fit_linear(1:3, 1:3), data = mtcars), "argument", "formula")

  spiked <- add_spikes(fit_linear(mpg ~ wt, mtcars), 1e-4)
  expect_equal(update(spiked, radius = 1e-3), add_spikes(fit_linear(mpg ~ wt, mtcars), 1e-3))
  expect_equal(update(spiked, lambda = 1), add_spikes(fit_linear(mpg ~ wt, mtcars, 1), 1e-4))
})

test_that("a profile is the fitted function through one row", {
  fit <- fit_linear(mpg ~ wt + hp + qsec, mtcars)
  line <- subset(autoplot(fit, "profile")$data, predictor == "hp")
  expect_close(coef(lm(value ~ x, line))[2], coef(lm(mpg ~ wt + hp + qsec, mtcars))["hp"])
})
