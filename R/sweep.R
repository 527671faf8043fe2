# The settings of a curve: a data frame with a row for each. A list is crossed, its first name
# varying fastest; the rows of a data frame are taken as they are.
expand_settings <- function(over, reps) {
  if (!is.list(over) || length(over) == 0 || !rlang::is_dictionaryish(over)) {
    abort(
      "argument",
      "{.arg over} must be a list with distinct names, such as {.code list(p = 1:9)}."
    )
  }
  columns <- Map(check_swept, as.list(over), names(over))
  if (is.data.frame(over)) {
    return(vctrs::vec_unique(vctrs::new_data_frame(columns)))
  }
  columns <- lapply(columns, vctrs::vec_unique)
  require_doubles(24 * prod(lengths(columns)) * reps, "Use fewer settings or `reps`.")
  vctrs::new_data_frame(Map(`[`, columns, expand.grid(lapply(columns, seq_along))))
}

result_columns <- c(
  "risk",
  "se",
  "median",
  "bias",
  "variance",
  "train",
  "norm",
  "theory",
  "error",
  "failed",
  "learner",
  "replicate",
  "failure"
)

check_swept <- function(values, name) {
  if (name %in% result_columns) {
    abort(
      "argument",
      "{.arg {name}} is a column of the result: give the swept argument another name."
    )
  }
  if (is.factor(values)) {
    values <- as.character(values)
  }
  if (inherits(values, "AsIs")) {
    values <- unclass(values)
  }
  if (!(is.atomic(values) || rlang::is_bare_list(values)) || length(values) == 0 || anyNA(values)) {
    abort("argument", "{.arg over${name}} must be a vector or list of values, with no `NA`.")
  }
  if (is.list(values)) values else as.vector(values)
}

# A call of risk_curve(), as plain data that can go to another process. The problem's arguments are
# checked once for each of its distinct `cases`; `case` says which belongs to each setting.
new_sweep <- function(problem, learner, settings, fixed, options) {
  if (length(fixed) > 0 && !rlang::is_dictionaryish(fixed)) {
    abort("argument", "The learner's arguments need distinct names.")
  }
  twice <- intersect(names(settings), names(fixed))
  if (length(twice) > 0) {
    abort("argument", "{.arg {twice}} {?is/are} both swept and fixed.")
  }
  own <- names(settings) %in% names(problem$arguments)
  check_learner_takes(learner, c(names(settings)[!own], names(fixed)))
  changes <- vctrs::vec_unique(settings[own])
  cases <- lapply(seq_len(nrow(changes)), function(i) {
    complete_arguments(problem, row_of(changes, i))
  })
  problem$most_rows <- max(vapply(cases, `[[`, 1L, "n"))
  list(
    problem = problem,
    learner = learner,
    settings = settings,
    fixed = fixed,
    options = options,
    varied = settings[!own],
    cases = cases,
    case = vctrs::vec_match(settings[own], changes)
  )
}

check_learner_takes <- function(learner, names) {
  takes <- names(formals(learner))
  # Our own learners have `...` for the data alone.
  if ("..." %in% takes && !inherits(learner, "interpolearn_learner")) {
    return(invisible())
  }
  do.call(check_no_dots, rlang::rep_named(setdiff(names, takes[-(1:2)]), list(NULL)))
}

# The same call at other settings.
resweep <- function(sweep, settings) {
  new_sweep(sweep$problem, sweep$learner, settings, sweep$fixed, sweep$options)
}

row_of <- function(table, i) lapply(table, `[[`, i)

# A scalar argument of the problem, for each setting.
problem_values <- function(sweep, name) unlist(lapply(sweep$cases, `[[`, name))[sweep$case]

# The learner's fixed arguments for one case, with the lectures' settings where it takes them.
fixed_arguments <- function(sweep, case = 1) {
  defaults <- sweep$problem$defaults
  if (identical(sweep$cases[[case]][["design"]], "uniform") && !is.null(defaults)) {
    defaults$domain <- c(0, 1)
  }
  given <- c(names(sweep$fixed), names(sweep$varied))
  c(sweep$fixed, defaults[names(defaults) %in% setdiff(names(formals(sweep$learner)), given)])
}

# An argument of the learner, as a list with an element for each setting.
learner_values <- function(sweep, name, default = NULL) {
  fixed <- fixed_arguments(sweep)[[name]] %||% default
  as.list(sweep$varied[[name]] %||% rep(list(fixed), length(sweep$case)))
}

# Whether an argument of the learner is `value` at every setting.
learner_has <- function(sweep, name, value, default = NULL) {
  all(vapply(unique(learner_values(sweep, name, default)), identical, NA, value))
}

# The places of the rows of `table`, in groups of equal rows.
group_rows <- function(table) vctrs::vec_group_loc(table)$loc
