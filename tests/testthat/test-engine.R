skip_if_not_installed("parsnip")

ours <- function(model, ...) parsnip::set_engine(model, "interpolearn", ...)

engine_cases <- function(mode) {
  cases <- list(
    list(
      parsnip::rand_forest(mode, mtry = 2, trees = 9, min_n = 3),
      fit_forest,
      mtry = 2,
      trees = 9,
      min_leaf_size = 3
    ),
    list(
      parsnip::boost_tree(mode, trees = 9, learn_rate = 0.3, tree_depth = 4),
      fit_boost,
      rounds = 9,
      shrinkage = 0.3,
      depth = 4,
      max_leaves = Inf
    ),
    list(
      parsnip::nearest_neighbor(mode, neighbors = 9, weight_func = "inv"),
      fit_knn,
      k = 9,
      weights = "singular",
      exponent = 1
    ),
    list(
      parsnip::mlp(mode, hidden_units = 8, epochs = 9, activation = "tanh"),
      fit_network,
      width = 8,
      iterations = 9,
      activation = "tanh"
    )
  )
  c(
    cases,
    if (mode == "regression") {
      list(
        list(parsnip::linear_reg(penalty = 9, mixture = 0), fit_linear, lambda = 9),
        list(kernel_reg(penalty = 9, bandwidth = 2), fit_kernel, lambda = 9, bandwidth = 2)
      )
    } else {
      list(list(parsnip::svm_linear(mode, cost = 2), fit_max_margin, cost = 2))
    }
  )
}

for (mode in c("regression", "classification")) {
  formula <- if (mode == "regression") Sepal.Length ~ . else Species ~ .
  for (case in engine_cases(mode)) {
    test_that(paste(class(case[[1]])[1], "is its estimator, for", mode), {
      train <- iris[c(TRUE, FALSE), ]
      test <- iris[c(2, 60, 120, 134), ]
      test$Petal.Width[2] <- NA
      fit_model <- function(model) withr::with_seed(1, parsnip::fit(ours(model), formula, train))
      model <- fit_model(case[[1]])
      direct <- withr::with_seed(1, do.call(case[[2]], c(list(formula, train), case[-(1:2)])))
      expect_equal(predict(model, test)[[1]], predict(direct, test))

      path <- parsnip::multi_predict_args(model)
      types <- if (mode == "regression") "numeric" else c("class", "prob")
      for (type in if (!is.na(path)) types) {
        along <- do.call(
          parsnip::multi_predict,
          c(list(model, test, type), setNames(list(c(9, 3)), path))
        )
        smaller <- fit_model(do.call(parsnip::set_args, c(case[1], setNames(list(3), path))))
        at <- function(k) do.call(rbind, lapply(along$.pred, function(table) table[k, -1]))
        expect_equal(along$.pred[[1]][[path]], c(3, 9))
        expect_equal(at(1), predict(smaller, test, type))
        expect_equal(at(2), predict(model, test, type))
        if (type == "prob") expect_equal(rowSums(at(1)), c(1, NA, 1, 1))
      }
    })
  }
}

test_that("the engine ignores no argument and drops no row", {
  fit <- function(model, data = mtcars) parsnip::fit(model, mpg ~ ., data)
  expect_refusal(fit(ours(parsnip::linear_reg(penalty = 1, mixture = 1))), "argument", "mixture")
  expect_refusal(fit(ours(parsnip::mlp("regression", dropout = 0.1))), "argument", "dropout")
  expect_refusal(fit(ours(parsnip::linear_reg(), lamda = 1)), "argument", "lamda")
  expect_refusal(fit(ours(parsnip::linear_reg(penalty = 1), lambda = 1)), "argument", "once")
  expect_refusal(fit(ours(parsnip::linear_reg()), transform(mtcars, hp = NA_real_)), "data", "hp")
  expect_warning(fit(ours(parsnip::rand_forest("regression", mtry = 11))), "10")
  expect_equal(
    fit(ours(parsnip::linear_reg(), lambda = "loo"))$fit$lambda,
    fit_linear(mpg ~ ., mtcars, "loo")$lambda
  )
  expect_refusal(
    parsnip::multi_predict(fit(kernel_reg()), mtcars, lambda = 1),
    "argument",
    "lambda"
  )
})

test_that("matrices, several outputs and case weights reach the estimator", {
  x <- as.matrix(mtcars[2:5])
  model <- parsnip::fit_xy(ours(parsnip::linear_reg()), x, mtcars[c("mpg", "qsec")])
  expect_close(predict(model, x)$.pred_qsec, fitted(lm(mtcars$qsec ~ x)))
  weights <- rep(1:2, 16)
  stump <- ours(parsnip::rand_forest("regression", trees = 1), depth = 0)
  model <- parsnip::fit(stump, mpg ~ ., mtcars, case_weights = parsnip::importance_weights(weights))
  expect_close(predict(model, mtcars[1, ])$.pred, weighted.mean(mtcars$mpg, weights))
})

test_that("parsnip may be loaded before or after this package, and this package again", {
  for (order in list(c("parsnip", "interpolearn"), c("interpolearn", "parsnip"))) {
    slope <- in_new_process(
      function(order) {
        lapply(order, loadNamespace)
        first <- parsnip::fit(parsnip::linear_reg(engine = "interpolearn"), mpg ~ wt, mtcars)
        unloadNamespace("interpolearn")
        parsnip::fit(interpolearn::kernel_reg(), mpg ~ wt, mtcars)
        coef(first$fit)
      },
      order
    )
    expect_equal(slope, coef(lm(mpg ~ wt, mtcars)))
  }
})

test_that("a workflow with a recipe tunes to the errors of separate fits", {
  skip_if_not_installed("tune")
  set.seed(1)
  folds <- rsample::vfold_cv(mtcars, 3)
  recipe <- recipes::step_normalize(recipes::recipe(mpg ~ ., mtcars), recipes::all_predictors())
  flow <- workflows::workflow(recipe, kernel_reg(penalty = tune::tune(), bandwidth = tune::tune()))
  grid <- expand.grid(penalty = c(0, 0.01, 1), bandwidth = c(2, 8))
  tuned <- tune::tune_grid(flow, folds, grid = grid)
  errors <- subset(tune::collect_metrics(tuned), .metric == "rmse")
  by_hand <- mapply(errors$penalty, errors$bandwidth, FUN = function(penalty, bandwidth) {
    mean(sapply(folds$splits, function(split) {
      fit <- fit_kernel(recipe, rsample::analysis(split), lambda = penalty, bandwidth = bandwidth)
      sqrt(mean(augment(fit, rsample::assessment(split))$.resid^2))
    }))
  })
  expect_length(by_hand, 6)
  expect_close(errors$mean, by_hand)
  final <- parsnip::fit(
    tune::finalize_workflow(flow, tune::select_best(tuned, metric = "rmse")),
    mtcars
  )
  expect_equal(
    glance(workflows::extract_fit_engine(final))$lambda,
    errors$penalty[which.min(by_hand)]
  )
})

test_that("every argument can be tuned over its default range", {
  skip_if_not_installed("tune")
  set.seed(2)
  data <- data.frame(scale(iris[1:4]), Species = iris$Species)
  folds <- rsample::vfold_cv(data, 2)
  for (model in names(engine_models)) {
    mode <- utils::tail(engine_models[[model]]$modes, 1)
    if (model == "svm_linear") {
      next
    }
    spec <- do.call(
      if (model == "kernel_reg") kernel_reg else getExportedValue("parsnip", model),
      list(mode, "interpolearn")
    )
    spec <- rlang::inject(parsnip::set_args(
      spec,
      !!!rlang::rep_named(names(engine_models[[model]]$arguments), list(tune::tune()))
    ))
    formula <- if (mode == "regression") Sepal.Length ~ . else Species ~ .
    tuned <- suppressMessages(tune::tune_grid(spec, formula, folds, grid = 3))
    expect_equal(nrow(tune::collect_notes(tuned)), 0, label = model)
    expect_equal(unique(tune::collect_metrics(tuned)$n), 2, label = model)
  }
  svm <- parsnip::svm_linear("classification", "interpolearn", cost = tune::tune())
  expect_equal(tune::extract_parameter_set_dials(svm)$name, "cost")
})
