# A recipe becomes a `source` that holds the prepared recipe and the raw `inputs` that it reads.
read_recipe <- function(recipe, data) {
  rlang::check_installed("recipes", "to fit a recipe.")
  if (!is.data.frame(data)) {
    abort("argument", "A recipe needs its training {.arg data} too.")
  }
  if (recipes::fully_trained(recipe) && !is.null(recipe$tr_info)) {
    baked <- run_recipe(recipes::bake(recipe, data))
  } else {
    recipe <- run_recipe(recipes::prep(recipe, data, retain = TRUE))
    baked <- recipes::bake(recipe, NULL)
  }
  with_role <- function(info, role) unique(info$variable[info$role %in% role])
  outcomes <- with_role(recipe$term_info, "outcome")
  if (length(outcomes) == 0) {
    abort("argument", "The recipe has no outcome.")
  }
  inputs <- with_role(recipe$var_info, "predictor")
  text <- inputs[vapply(data[inputs], function(v) is.character(v) || is.factor(v), NA)]
  # A step could otherwise turn a column of misread numbers into harmless-looking dummies.
  if (!any(vapply(recipe$steps, inherits, NA, "step_mutate"))) {
    for (name in text) {
      check_not_misread(data[[name]], name)
    }
  }

  known <- unique(c(recipe$var_info$variable, recipe$last_term_info$variable))
  recipe$template <- recipe$template[0, ]
  recipe$retained <- FALSE
  handles_novel <- any(vapply(recipe$steps, inherits, NA, c("step_novel", "step_other")))
  list(
    predictors = baked[with_role(recipe$term_info, "predictor")],
    y = baked[outcomes],
    name = toString(outcomes),
    source = list(
      recipe = detach_environments(recipe, known),
      inputs = inputs,
      predictors = with_role(recipe$term_info, "predictor"),
      levels = if (!handles_novel) lapply(data[text], function(v) unique(as.character(v)))
    )
  )
}

run_recipe <- function(code) {
  withCallingHandlers(code, error = function(e) abort("data", "The recipe failed.", parent = e))
}

bake_recipe <- function(newdata, source) {
  rlang::check_installed("recipes", "to predict from a recipe.")
  newdata <- formula_data(newdata)
  match_columns(newdata, source$inputs, length(source$inputs), "newdata")
  # Recipes turn a new level into NA, with a warning at most.
  for (name in names(source$levels)) {
    match_levels(newdata[[name]], source$levels[[name]], name)
  }
  baked <- run_recipe(recipes::bake(source$recipe, newdata, recipes::all_predictors()))
  if (nrow(baked) != nrow(newdata)) {
    abort("data", "A step of the recipe drops rows of {.arg newdata}: give it {.code skip = TRUE}.")
  }
  baked[source$predictors]
}
