# The settings of a curve: a data frame with a row for each, and the first name varying fastest.
expand_settings <- function(over, reps) {
  if (!is.list(over) || length(over) == 0 || !rlang::is_dictionaryish(over)) {
    abort("argument", "{.arg over} must be a list with distinct names, such as {.code list(p = 1:9)}.")
  }
  for (name in names(over)) {
    values <- over[[name]]
    if (!vctrs::vec_is(values) || length(values) == 0 || anyNA(values)) {
      abort("argument", "{.arg over${name}} must be a vector or list of values, with no `NA`.")
    }
    over[[name]] <- unname(unique(if (is.factor(values)) as.character(values) else values))
  }
  require_doubles(24 * prod(lengths(over)) * reps, "Use fewer settings or `reps`.")
  places <- expand.grid(lapply(over, seq_along))
  vctrs::new_data_frame(Map(`[`, over, places))
}

# What a plan needs to know of a call. The problem's arguments are checked once for each of its
# distinct `cases`; `case` says which belongs to each setting.
new_sweep <- function(problem, settings, fixed) {
  if (length(fixed) > 0 && !rlang::is_dictionaryish(fixed)) {
    abort("argument", "The learner's arguments need distinct names.")
  }
  twice <- intersect(names(settings), names(fixed))
  if (length(twice) > 0) abort("argument", "{.arg {twice}} {?is/are} both swept and fixed.")
  own <- names(settings) %in% names(problem$arguments)
  changes <- vctrs::vec_unique(settings[own])
  list(
    problem = problem, settings = settings, fixed = fixed, varied = settings[!own],
    case = vctrs::vec_match(settings[own], changes),
    cases = lapply(seq_len(nrow(changes)), function(i) complete_arguments(problem, row_of(changes, i)))
  )
}

row_of <- function(table, i) lapply(table, `[[`, i)

# A scalar argument of the problem, for each setting.
problem_values <- function(sweep, name) unlist(lapply(sweep$cases, `[[`, name))[sweep$case]

# An argument of the learner, as a list with an element for each setting.
learner_values <- function(sweep, name, default) {
  as.list(sweep$varied[[name]] %||% rep(list(sweep$fixed[[name]] %||% default), length(sweep$case)))
}
