# Checks of arguments. Each returns the value in its plain form, or stops and names the argument.

# Numbers in [min, max]. `above` excludes `min` itself; `infinite` admits Inf.
check_numbers <- function(
  x,
  min = -Inf,
  max = Inf,
  above = FALSE,
  whole = FALSE,
  single = FALSE,
  infinite = FALSE,
  arg = deparse(substitute(x))
) {
  if (missing(x)) {
    abort("argument", "{.arg {arg}} is missing, and has no default.")
  }
  shown <- x
  if (is.numeric(x) && length(x) > 0 && (!single || length(x) == 1)) {
    bad <- is.na(x) | x > max | if (above) x <= min else x < min
    if (whole) {
      bad <- bad | x != floor(x)
    }
    if (!infinite) {
      bad <- bad | is.infinite(x)
    }
    if (!any(bad)) {
      return(as.double(x))
    }
    shown <- x[bad][[1]]
  }
  wanted <- describe_numbers(min, max, above, whole, single)
  abort("argument", "{.arg {arg}} must be {wanted}, not {describe_value(shown)}.")
}

describe_numbers <- function(min, max, above, whole, single) {
  noun <- paste0(if (single) "a ", if (whole) "whole ", if (single) "number" else "numbers")
  limits <- c(
    if (min > -Inf) paste(if (above) "above" else "of at least", format(min)),
    if (max < Inf) paste("up to", format(max))
  )
  paste(c(noun, limits), collapse = " ")
}

check_number <- function(x, ..., arg = deparse(substitute(x))) {
  check_numbers(x, ..., single = TRUE, arg = arg)
}

check_counts <- function(
  x,
  min = 1,
  max = .Machine$integer.max,
  ...,
  arg = deparse(substitute(x))
) {
  as.integer(check_numbers(x, min = min, max = max, whole = TRUE, ..., arg = arg))
}

check_count <- function(x, min = 1, max = .Machine$integer.max, arg = deparse(substitute(x))) {
  as.integer(check_numbers(x, min, max, whole = TRUE, single = TRUE, arg = arg))
}

check_flag <- function(x, arg = deparse(substitute(x))) {
  if (!is.logical(x) || length(x) != 1 || is.na(x)) {
    abort("argument", "{.arg {arg}} must be `TRUE` or `FALSE`, not {describe_value(x)}.")
  }
  x[[1]]
}

# One of `choices`; the whole vector, as in a default, means the first.
check_choice <- function(x, choices, arg = deparse(substitute(x))) {
  if (identical(x, choices)) {
    return(choices[1])
  }
  if (!rlang::is_string(x) || !any(x == choices, na.rm = TRUE)) {
    abort("argument", "{.arg {arg}} must be {.or {.val {choices}}}, not {describe_value(x)}.")
  }
  x
}

# For functions whose `...` takes nothing, so that a misspelt argument is never ignored.
check_no_dots <- function(...) {
  if (...length() == 0) {
    return(invisible())
  }
  unknown <- setdiff(...names(), c("", NA))
  if (length(unknown) == 0) {
    abort("argument", "There are too many arguments without a name.")
  }
  abort("argument", c("Unknown argument{?s}: {.arg {unknown}}.", i = "Check the spelling."))
}

# Named vectors as the columns of a data frame, those of length 1 repeated.
recycle <- function(...) {
  values <- list(...)
  size <- max(lengths(values))
  uneven <- names(values)[!lengths(values) %in% c(1, size)]
  if (length(uneven) > 0) {
    abort("argument", "{.arg {uneven}} must have length 1 or {size}.")
  }
  vctrs::new_data_frame(lapply(values, rep_len, size))
}

# The distinct values in order. Sorting even one costs a tenth of a small fit.
ascending <- function(x) if (length(x) > 1) sort(unique(x)) else x
