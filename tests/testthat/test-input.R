test_that("every way of giving the data gives one fit", {
  skip_if_not_installed("data.table")
  set.seed(1)
  data <- people()
  x <- cbind(data$a, data$b, diag(3)[data$g, ])
  expected <- svd_ridge(x, data$y, 0.1)
  fits <- list(
    fit_linear(x, data$y, 0.1),
    fit_linear(data[-1], data["y"], 0.1),
    fit_linear(y ~ ., data, 0.1),
    fit_linear(y ~ a + b + g, data = data, lambda = 0.1),
    fit_linear(formula = y ~ ., data = tibble::as_tibble(data), lambda = 0.1),
    fit_linear(y ~ ., data.table::as.data.table(data), 0.1),
    with(data, fit_linear(y ~ a + b + g, lambda = 0.1)),
    fit_linear(transform(data[-1], g = as.character(g)), data$y, 0.1)
  )
  for (fit in fits) {
    expect_close(coef(fit), expected)
  }
  expect_named(coef(fits[[3]]), c("(Intercept)", "a", "b", "gu", "gv", "gw"))
})

test_that("new data are matched by name and label", {
  set.seed(2)
  data <- people()
  for (fit in list(fit_linear(y ~ ., data), fit_linear(data[-1], data$y))) {
    expected <- predict(fit, data)
    expect_null(attributes(expected))
    expect_identical(predict(fit, cbind(extra = "x", rev(data))), expected)
    expect_identical(predict(fit, transform(data, g = factor(g, c("w", "z", "u", "v")))), expected)
    expect_identical(predict(fit, transform(data, g = as.character(g))), expected)
    expect_equal(predict(fit, droplevels(data[2, ])), expected[2])
    expect_refusal(predict(fit, transform(data, g = "new")), "data", '"g".*"new"')
    expect_refusal(predict(fit, data[-2]), "data", '"a"')
    expect_refusal(predict(fit, transform(data, a = "x")), "data", '"a"')
  }
  unused <- fit_linear(y ~ g, data[data$g != "w", ])
  expect_refusal(predict(unused, data), "data", '"w"')

  x <- as.matrix(data[2:3])
  fit <- fit_linear(x, data$y)
  expect_identical(predict(fit, x[, 2:1]), predict(fit, unname(x)))
  expect_identical(predict(fit, data), predict(fit, x))
  expect_equal(predict(fit, rev(x[1, ])), fitted(fit)[1])
  expect_refusal(predict(fit, unname(cbind(x, 1))), "data", "3 columns")
  expect_refusal(predict(fit, cbind(x, a = 1)), "data", "More than one")
})

test_that("a missing value in new data gives NA in its place", {
  set.seed(3)
  data <- people()
  fit <- fit_linear(y ~ poly(a, 2) + b * g, data)
  holes <- data
  holes$a[2] <- NA
  holes$g[5] <- NA
  expect_equal(predict(fit, holes), replace(predict(fit, data), c(2, 5), NA))
  expect_equal(which(is.na(smoother_weights(fit, holes)[, 1])), c(2, 5))
  expect_identical(predict(fit, data.frame(a = 1, b = NA, g = NA)), NA_real_)
  expect_equal(is.na(predict(fit_linear(g ~ a, data), holes)), 1:12 == 2)
  expect_refusal(predict(fit, transform(data, b = Inf)), "data", '"b".*row 1')
})

test_that("a missing or infinite training value is named", {
  set.seed(4)
  for (bad in c(NA, NaN, Inf)) {
    for (column in c("y", "b")) {
      data <- people()
      data[[column]][c(4, 7)] <- bad
      pattern <- sprintf('"%s" has %s in row 4', column, bad)
      expect_refusal(fit_linear(y ~ ., data), "data", pattern)
      expect_refusal(fit_linear(as.matrix(data[2:3]), data$y), "data", pattern)
      expect_refusal(fit_linear(y ~ poly(b, 2), data), "data", pattern)
    }
  }
  data <- people()
  data$g[3] <- NA
  expect_refusal(fit_linear(y ~ ., data), "data", '"g" has NA in row 3')
  expect_refusal(fit_linear(g ~ ., data), "data", "impute")
})

test_that("odd names and column types work", {
  set.seed(5)
  data <- data.frame(
    y = rnorm(9),
    i = 1:9,
    l = rnorm(9) > 0,
    date = as.Date("2020-01-01") + sample(99, 9)
  )
  data$time <- as.POSIXct("2020-01-01", "UTC") + sample(1e4, 9)
  data$span <- as.difftime(rnorm(9), units = "hours")
  data$m <- cbind(s = rnorm(9), t = rnorm(9))
  names(data)[2:4] <- c("HLA-A", "1200 nm", "d\u00e9but {x}")
  fit <- fit_linear(y ~ ., data, 0.1)
  x <- cbind(sapply(data[2:5], as.numeric), 3600 * as.numeric(data$span), data$m)
  expect_close(coef(fit), svd_ridge(x, data$y, 0.1), 1e-7)
  expect_named(coef(fit), c("(Intercept)", names(data)[2:6], "ms", "mt"))

  changed <- data
  units(changed$span) <- "mins"
  changed$m <- changed$m[, 2:1]
  expect_equal(predict(fit, changed), fitted(fit))
  expect_refusal(predict(fit, data[-4]), "data", "but \\{x\\}")
  expect_refusal(predict(fit, replace(data, "time", list(data[[4]]))), "data", '"time"')
  expect_refusal(fit_linear(y ~ ., replace(data, "time", list(as.list(1:9)))), "data", '"time"')

  hollow <- data["HLA-A"]
  hollow$m <- matrix(0, 9, 0)
  expect_equal(coef(fit_linear(hollow, data$y)), coef(fit_linear(data["HLA-A"], data$y)))

  spectral <- fit_linear(y ~ m, data)
  expect_equal(predict(spectral, data$m), fitted(spectral))
})

test_that("numbers that were read as text are refused", {
  y <- c(1, 3, 2, 5)
  texts <- list(
    c("1,5", "2,5", "3", "4,25"),
    c("12 %", "3 %", "12 %", "3 %"),
    c("1.5", "n/a", "2", "3"),
    c("$1,200", "$30", "$4", "$5"),
    c("3 kg", "4 kg", "5 kg", "6 kg"),
    factor(c("1,5", "2,5", "3,5", "4")),
    c("2020-01-05", "2020-02-05", "2021-01-05", "2020-01-06")
  )
  for (text in texts) {
    expect_refusal(fit_linear(y ~ ., data.frame(y, dose = text)), "data", '"dose" is text')
    expect_refusal(fit_linear(dose ~ ., data.frame(y, dose = text)), "data", "decimal")
  }
  for (labels in list(
    factor(c(4, 6, 8, 10)),
    c("18-25", "26-35", "18-25", "26-35"),
    letters[1:4]
  )) {
    expect_length(coef(fit_linear(data.frame(labels), y)), 1 + length(unique(labels)))
  }
})

test_that("the smallest and the flattest data work", {
  expect_close(predict(fit_linear(1:3, c(2, 4, 6)), c(10, 20)), c(20, 40))
  one_row <- fit_linear(t(1:3), 7)
  expect_equal(predict(one_row, c(4, 5, 6)), 7)
  expect_true(summary(one_row)$interpolates)
  expect_refusal(loo_residuals(one_row), "data", "two rows")
  expect_close(coef(fit_linear(t(c(3, 4)), 25, intercept = FALSE)), c(3, 4))
  expect_close(coef(fit_linear(cbind(0.1, 1:4, 5), c(3, 5, 7, 9))), c(1, 0, 2, 0))
  expect_close(coef(fit_linear(matrix(2, 4, 2), 1:4, "loo")), c(2.5, 0, 0))
  expect_close(loo_residuals(fit_linear(matrix(2, 4, 2), 1:4)), (1:4 - 2.5) * 4 / 3)
  expect_identical(predict(fit_linear(mtcars[-1], rep(0.1, 32)), mtcars[1, ]), 0.1)
  expect_identical(predict(fit_linear(mpg ~ splines::ns(wt, 2), mtcars), mtcars[0, ]), numeric())
  expect_identical(predict(fit_linear(Species ~ ., iris), iris[0, ]), iris$Species[0])
  expect_refusal(fit_linear(mpg ~ ., mtcars[0, ]), "data", "no rows")
  expect_refusal(fit_linear(mpg ~ 1, mtcars), "data", "no predictors")
  expect_refusal(fit_linear(1:3, 1:4), "data", "4 rows")
})

test_that("misspelt arguments and impossible values are named", {
  fit <- fit_linear(mpg ~ ., mtcars)
  expect_refusal(fit_linear(mpg ~ ., mtcars, lamda = 1), "argument", "lamda")
  expect_refusal(predict(fit, new_data = mtcars), "argument", "new_data")
  methods <- list(
    coef,
    fitted,
    residuals,
    summary,
    tidy,
    glance,
    augment,
    interpolates,
    loo_residuals,
    smoother_weights,
    effective_parameters,
    autoplot
  )
  for (method in methods) {
    expect_refusal(method(fit, lamda = 1), "argument", "lamda")
  }
  for (bad in list(-1, NA, Inf, "cv", numeric(), NULL)) {
    expect_refusal(fit_linear(mpg ~ ., mtcars, lambda = bad), "argument", "lambda")
  }
  expect_refusal(fit_linear(mpg ~ ., mtcars, intercept = NA), "argument", "intercept")
  expect_refusal(fit_linear(mpg ~ ., mtcars, threads = 0.5), "argument", "threads")
})

test_that("a file that read.csv() misreads is an error that names the column", {
  fit_file <- function(...) fit_linear(y ~ ., read.csv(text = c(...)))
  expect_refusal(fit_file("site;y", "a;1", "b;2"), "data", 'the column "site.y"')
  expect_refusal(fit_file("site,y", "a,1", "b,2", "a ,3"), "data", '"site".*spaces')
  expect_length(coef(fit_file("site,y", " a,1", " b,2", " a,3")), 3)
})

test_that("accented labels work in an ASCII locale", {
  withr::local_locale(LC_CTYPE = "C")
  data <- data.frame(site = c("b", rawToChar(as.raw(c(0xc3, 0xa9))), "a"), y = c(1, 2, 4))
  expect_equal(predict(fit_linear(y ~ site, data), data), data$y)
  expect_equal(as.character(predict(fit_knn(site ~ y, data), data)), data$site)
})
