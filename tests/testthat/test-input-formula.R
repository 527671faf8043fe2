test_that("formulas predict as lm does when the fit is unique", {
  cars <- transform(mtcars[1:6], cyl = factor(cyl))
  degree <- 2
  halve <- function(v) v / degree
  formulas <- list(
    mpg ~ . - hp,
    log(mpg) ~ wt * cyl + I(hp^2),
    mpg ~ poly(wt, degree) + scale(hp),
    mpg ~ . + wt:hp + halve(disp^2),
    mpg ~ (wt + hp + drat)^2,
    mpg ~ wt + hp - 1,
    mpg ~ wt:cyl,
    cbind(mpg, hp) ~ .,
    mpg ~ splines::bs(wt, 4) + as.integer(cyl)
  )
  for (formula in formulas) {
    expected <- predict(lm(formula, cars), cars[3:5, ])
    expect_close(predict(fit_linear(formula, cars), cars[3:5, ]), expected, 1e-8)
  }
  expect_equal(
    coef(fit_linear(mpg ~ .^2, mtcars[c(1, 4:6)])),
    coef(lm(mpg ~ .^2, mtcars[c(1, 4:6)]))
  )
})

test_that("formulas that cannot mean what they say are refused", {
  expect_refusal(fit_linear(mpg ~ I(wt - mean(wt)), mtcars), "data", "other rows")
  expect_refusal(fit_linear(mpg ~ weight, mtcars), "data", "weight")
  expect_refusal(fit_linear(mpg ~ . - weight, mtcars), "data", "weight")
  expect_refusal(fit_linear(miles ~ wt, mtcars), "data", "miles")
  expect_refusal(fit_linear(~wt, mtcars), "argument", "outcome")
  expect_refusal(fit_linear(mpg ~ wt + offset(hp), mtcars), "unsupported")
  expect_refusal(fit_linear(mpg ~ wt - 1, mtcars, intercept = TRUE), "argument", "intercept")
})

test_that("a dot over 20,000 columns stays small", {
  set.seed(1)
  x <- gaussian(10, 20000)
  data <- data.frame(y = rnorm(10), x, id = letters[1:10])
  fit <- fit_linear(y ~ . - id, data)
  expect_close(predict(fit, data[1:2, ]), data$y[1:2])
  expect_close(coef(fit), coef(fit_linear(x, data$y)))
  expect_lt(length(serialize(fit, NULL)), 2.5 * length(serialize(x, NULL)))
})

test_that("a recipe is prepared once and applied to new data", {
  skip_if_not_installed("recipes")
  data <- iris
  data$Petal.Width[3] <- NA
  recipe <- recipes::recipe(Sepal.Length ~ Petal.Width + Species, data) |>
    recipes::step_impute_mean(Petal.Width) |>
    recipes::step_dummy(Species)
  fit <- fit_linear(recipe, data)
  filled <- data
  filled$Petal.Width[3] <- mean(data$Petal.Width, na.rm = TRUE)
  expected <- fitted(lm(Sepal.Length ~ Petal.Width + Species, filled))
  expect_close(predict(fit, data[1:5, -1]), expected[1:5])
  expect_close(fitted(fit_linear(recipes::prep(recipe), data)), expected)
  expect_refusal(predict(fit, transform(data, Species = "new")), "data", '"Species".*"new"')
  expect_refusal(predict(fit, data[1:3]), "data", "Petal.Width")
})
