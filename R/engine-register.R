.onLoad <- function(libname, pkgname) rlang::on_package_load("parsnip", register_engines())

register_engines <- function() {
  if (!"kernel_reg" %in% parsnip::get_from_env("models")) {
    parsnip::set_new_model("kernel_reg")
    parsnip::set_model_mode("kernel_reg", "regression")
  }
  for (model in names(engine_models)) {
    engine <- engine_models[[model]]
    # parsnip remembers an engine when this package is unloaded.
    if (!"interpolearn" %in% parsnip::get_from_env(model)$engine) {
      for (mode in engine$modes) {
        register_fit(model, mode)
        register_predictions(model, mode)
      }
      register_arguments(model, engine)
    }
    if (!is.null(engine$path)) {
      registerS3method(
        "multi_predict",
        paste0("_", engine$class),
        predict_along_path,
        asNamespace("parsnip")
      )
    }
  }
}

# Through the formula, since parsnip's own encoding would drop rows with missing values unasked.
register_fit <- function(model, mode) {
  parsnip::set_model_engine(model, mode, "interpolearn")
  parsnip::set_dependency(model, "interpolearn", "interpolearn", mode)
  parsnip::set_fit(
    model,
    mode,
    "interpolearn",
    list(
      interface = "formula",
      protect = c("formula", "data", if (model == "rand_forest") "weights"),
      func = c(pkg = "interpolearn", fun = "engine_fit"),
      defaults = list(model = model)
    )
  )
  parsnip::set_encoding(
    model,
    mode,
    "interpolearn",
    list(
      predictor_indicators = "none",
      compute_intercept = FALSE,
      remove_intercept = FALSE,
      allow_sparse_x = FALSE
    )
  )
}

register_arguments <- function(model, engine) {
  for (name in c(names(engine$arguments), names(engine$neutral))) {
    dial <- utils::modifyList(list(pkg = "dials", fun = name), as.list(engine$dials[[name]]))
    parsnip::set_model_arg(
      model,
      "interpolearn",
      name,
      main_argument(name),
      dial,
      identical(name, engine$path)
    )
  }
}

register_predictions <- function(model, mode) {
  types <- if (mode == "regression") "numeric" else c("class", if (model != "svm_linear") "prob")
  for (type in c(types, "raw")) {
    asked <- switch(type, prob = if (model == "boost_tree") "score" else "prob", "response")
    parsnip::set_pred(
      model,
      mode,
      "interpolearn",
      type,
      list(
        pre = NULL,
        post = if (type == "prob") function(scores, object) as.data.frame(as_shares(scores)),
        func = c(fun = "predict"),
        args = c(
          list(object = quote(object$fit), newdata = quote(new_data)),
          if (type != "raw") list(type = asked)
        )
      )
    )
  }
}
