#' Fit again, with changes
#'
#' Calls the fit's estimator again, with the arguments that it was given and any changes. By default
#' the data are those that the fit holds, so the original objects need not exist any more. A random
#' estimator draws afresh.
#'
#' @param object A fit, from any `fit_*()` function or [add_spikes()].
#' @param formula. A formula, in which a dot stands for that side of the fit's own. It needs `data`.
#' @param ... Named arguments of the estimator; `NULL` restores a default. Give `x` and `y` for new
#'   data, or `data` for a fit that was made from a formula.
#' @return A fit.
#' @examples
#' fit <- fit_linear(mpg ~ wt + hp, mtcars, standardize = TRUE)
#' coef(update(fit, lambda = 1))
#' coef(update(fit, . ~ . - hp, data = mtcars))
#' @export
update.interpolearn_fit <- function(object, formula. = NULL, ...) {
  refit(object, formula., list(...), parent.frame())
}

#' @export
update.interpolearn_spiked <- function(object, formula. = NULL, ...) {
  check_fit(object)
  changes <- list(...)
  own <- rlang::names2(changes) == "radius"
  base <- smooth_part(object)
  if (!is.null(formula.) || !all(own)) {
    base <- refit(base, formula., changes[!own], parent.frame())
  }
  radius <- if (any(own)) changes$radius else object$origin$arguments$radius
  add_spikes(base, radius, changes[["threads"]])
}

refit <- function(fit, formula, changes, env) {
  check_fit(fit)
  origin <- fit[["origin"]]
  check_intact(is.list(origin$arguments) && isTRUE(origin$estimator %in% estimator_names()))
  if (length(changes) > 0 && !rlang::is_dictionaryish(changes)) {
    abort("argument", "Give each change a name, as in {.code update(fit, lambda = 1)}.")
  }
  arguments <- origin$arguments
  arguments[names(changes)] <- changes
  if (!is.null(formula) || (!is.null(changes[["data"]]) && is.null(changes[["x"]]))) {
    arguments$x <- updated_formula(fit$layout$source$formula, formula, changes[["data"]], env)
  } else if (!any(c("x", "y") %in% names(changes))) {
    encoded <- c(fit[c("x", "y", "layout", "outcome")], intercept = origin$intercept)
    arguments$x <- structure(encoded, class = "interpolearn_encoded")
  }
  call_estimator(origin$estimator, Filter(Negate(is.null), arguments))
}

estimator_names <- function() grep("^fit_", getNamespaceExports("interpolearn"), value = TRUE)

# By name, so that a traceback shows neither the function's code nor the data.
call_estimator <- function(estimator, arguments) {
  eval(
    as.call(c(as.name(estimator), rlang::syms(rlang::set_names(names(arguments))))),
    arguments,
    topenv()
  )
}

updated_formula <- function(old, new, data, env) {
  if (!is.null(new) && !rlang::is_formula(new)) {
    abort("argument", "Give each change a name, as in {.code update(fit, lambda = 1)}.")
  }
  if (is.null(old)) {
    abort(
      "argument",
      "This fit was not made from a formula: give new data as {.arg x} and {.arg y}."
    )
  }
  if (is.null(data)) {
    abort(
      "argument",
      "A fit keeps only its encoded columns, so a new formula needs {.arg data} too."
    )
  }
  side <- function(changed, before) {
    do.call(substitute, list(changed %||% quote(.), list(. = before)))
  }
  new <- new %||% rlang::new_formula(NULL, NULL, env)
  rlang::new_formula(
    side(rlang::f_lhs(new), old[[1]]),
    side(rlang::f_rhs(new), old[[2]]),
    environment(new)
  )
}

# For each estimator, one call that tells which of its arguments are missing.
missing_tests <- new.env(parent = emptyenv())

# The arguments that the running `estimator` was given, apart from its data and threads.
record_origin <- function(estimator, frame, intercept) {
  if (is.null(missing_tests[[estimator]])) {
    own <- setdiff(names(formals(get(estimator, topenv())))[-(1:2)], c("...", "threads"))
    tests <- lapply(rlang::set_names(own), function(name) call("missing", as.name(name)))
    missing_tests[[estimator]] <- as.call(c(quote(c), tests))
  }
  absent <- eval(missing_tests[[estimator]], frame)
  arguments <- list()
  for (name in names(absent)[!absent]) {
    value <- frame[[name]]
    arguments[[name]] <- if (is.function(value)) detach_function(value) else value
  }
  list(estimator = estimator, arguments = arguments, intercept = intercept)
}
