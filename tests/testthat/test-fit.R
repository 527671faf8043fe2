test_that("a saved fit leaves its surroundings behind, and predicts the same in a new process", {
  skip_if_not_installed("recipes")
  make <- function(size) {
    ballast <- numeric(size)
    settings <- list(power = 2, ballast = ballast)
    shift <- 3
    bend <- function(v) log(v + shift)
    recipe <- recipes::recipe(mpg ~ wt + hp, mtcars) |> recipes::step_mutate(z = wt^shift)
    list(fit_linear(mpg ~ I(wt^settings$power) + bend(hp), mtcars), fit_linear(recipe, mtcars))
  }
  fits <- make(1e6)
  expect_lt(length(serialize(fits, NULL)), length(serialize(make(1), NULL)) + 1000)
  expect_lt(length(serialize(fits, NULL)), 1e5)
  again <- in_new_process(
    function(fits) {
      library(interpolearn)
      lapply(fits, predict, mtcars)
    },
    fits
  )
  expect_identical(again, lapply(fits, predict, mtcars))
})

test_that("a damaged or newer fit is an error", {
  fit <- fit_linear(mpg ~ ., mtcars)
  expect_refusal(predict(replace(fit, "format", 2L), mtcars), "fit", "newer")
  for (part in c("format", "x", "y", "layout", "model", "lambda")) {
    for (damage in list(NULL, "text", numeric())) {
      expect_refusal(predict(replace(fit, part, list(damage)), mtcars), "fit", "damaged")
    }
  }
  fit$model$coefficients <- fit$model$coefficients[-1, , drop = FALSE]
  expect_refusal(coef(fit), "fit", "damaged")
})

test_that("tidy, glance and augment agree with the fit", {
  fit <- fit_linear(mpg ~ wt + hp, mtcars)
  model <- lm(mpg ~ wt + hp, mtcars)
  expect_equal(tidy(fit), data.frame(term = names(coef(model)), estimate = unname(coef(model))))
  expect_close(glance(fit)$train, mean(residuals(model)^2))
  expect_close(augment(fit, mtcars)$.resid, residuals(model))
  expect_named(augment(fit), c("wt", "hp", "mpg", ".pred", ".resid"))
  expect_equal(nobs(fit), 32)
  expect_output(print(fit), "32 rows, 2 predictors, 1 output")

  several <- fit_linear(cbind(mpg, qsec) ~ wt, mtcars)
  expect_equal(tidy(several)$output, rep(c("mpg", "qsec"), each = 2))
  expect_close(augment(several, mtcars)$.pred_qsec, fitted(lm(qsec ~ wt, mtcars)))
  classes <- fit_linear(Species ~ ., iris)
  expect_equal(augment(classes, iris)$.pred_class, fitted(classes))
})

test_that("every kind of fit can be plotted", {
  formulas <- list(
    mpg ~ wt,
    mpg ~ wt + hp,
    mpg ~ .,
    factor(cyl) ~ wt,
    factor(cyl) ~ wt + hp,
    factor(cyl) ~ .,
    cbind(mpg, qsec) ~ wt,
    cbind(mpg, qsec) ~ wt + hp,
    cbind(mpg, qsec) ~ .
  )
  for (formula in formulas) {
    expect_draws(autoplot(fit_linear(formula, mtcars)))
  }
  expect_draws(autoplot(fit_linear(mpg ~ ., mtcars, "loo")))
  line <- autoplot(fit_linear(1:3, c(2, 4, 6)))$data
  expect_close(line$value, 2 * line$x)
})
