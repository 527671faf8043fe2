#' Reproduce a result of the lectures
#'
#' Runs the experiment that checks one result of Boyer's or Meilă's notes. Each is a short script,
#' shown in a vignette, that uses only this package's public functions. Monte-Carlo tolerances are
#' four standard errors, so a true statement fails its check about once in 15,000 runs.
#'
#' @param id A string that names the result. Leave it out to list them.
#' @param ... New numbers for the settings in the first paragraph of the script, such as `n = 100`
#'   or `noise = 0.5`; printing a result lists them. Some checks allow for the default sizes only,
#'   and may fail far from them.
#' @return Without `id`, a data frame of `id`, `result`, `source`, `vignette`, `status` (`"checked"`
#'   or only `"illustrated"`), and the package that it `needs` for data: see `vignette("lectures")`.
#'   Otherwise a list of `checks` (see [theory_check()]), `plot` (a ggplot) and the `settings`.
#'   Printing it gives the verdict and draws the plot.
#' @examples
#' head(reproduce()[c("id", "status")])
#' reproduce("min-norm", n = 10)
#' @export
reproduce <- function(id = NULL, ...) {
  index <- as.data.frame(read.dcf(theorem_file("index.dcf")))
  index[] <- lapply(index, function(text) gsub("\\s+", " ", `Encoding<-`(text, "UTF-8")))
  if (is.null(id)) {
    check_no_dots(...)
    return(index)
  }
  id <- check_choice(id, c(index$id), "id")
  needs <- index$needs[index$id == id]
  if (!is.na(needs)) {
    rlang::check_installed(needs, "for the data of this experiment.")
  }
  lines <- readLines(theorem_file(paste0(id, ".R")), encoding = "UTF-8")
  opening <- seq_len(match("", lines))
  scope <- new.env(parent = script_imports())
  eval(parse(text = lines[opening]), scope)
  settings <- change_settings(as.list(scope, sorted = TRUE), list(...), id)
  eval(parse(text = lines[-opening], encoding = "UTF-8"), list2env(settings, scope))
  result <- list(checks = scope$checks, plot = scope$figure, settings = settings)
  structure(result, about = as.list(index[index$id == id, ]), class = "interpolearn_reproduction")
}

theorem_file <- function(name) {
  system.file("theorems", name, package = "interpolearn", mustWork = TRUE)
}

# What a script can see: the exports of these packages, whatever the user has attached or defined.
script_imports <- function() {
  imports <- new.env(parent = baseenv())
  for (package in c("utils", "stats", "ggplot2", "interpolearn")) {
    for (name in getNamespaceExports(package)) {
      imports[[name]] <- getExportedValue(package, name)
    }
  }
  imports
}

change_settings <- function(settings, changes, id) {
  unknown <- setdiff(rlang::names2(changes), names(settings))
  if (length(unknown) > 0) {
    abort(
      "argument",
      c(
        "{.val {id}} has no setting called {.val {unknown}}.",
        i = "Its settings are {.arg {names(settings)}}."
      )
    )
  }
  settings[names(changes)] <- Map(check_number, changes, arg = names(changes))
  settings
}

#' @export
print.interpolearn_reproduction <- function(x, ...) {
  about <- attr(x, "about")
  checks <- x$checks
  number <- function(values) formatC(values, digits = 4, format = "g", width = 1)
  writeLines(c(
    strwrap(paste0(about$result, " (", about$source, ")")),
    paste("Settings:", toString(paste(names(x$settings), "=", x$settings))),
    sprintf(
      "  %s  %s\n         %s %s %s%s",
      ifelse(checks$holds, "holds", "FAILS"),
      checks$quantity,
      number(checks$observed),
      checks$relation,
      number(checks$theory),
      ifelse(checks$tolerance > 0, paste0(" (tolerance ", number(checks$tolerance), ")"), "")
    ),
    sprintf("%d of %d checks hold.", sum(checks$holds), nrow(checks)),
    if (about$status == "illustrated") {
      "They illustrate this result, which no experiment can confirm."
    }
  ))
  print(x$plot)
  invisible(x)
}

#' @export
autoplot.interpolearn_reproduction <- function(object, ...) {
  check_no_dots(...)
  object$plot
}

#' @export
plot.interpolearn_reproduction <- function(x, ...) print(autoplot(x, ...))

#' Compare observations with a theory
#'
#' The rows that make up the `checks` of [reproduce()]. All arguments are vectors, and those of
#' length 1 are repeated.
#'
#' @param quantity Strings that say what is compared.
#' @param theory,observed Numbers.
#' @param tolerance Numbers: how far `observed` may stray. For `"differs from"`, how far it must.
#' @param relation A string: what should hold between `observed` and `theory`.
#' @return A data frame of `quantity`, `theory`, `observed`, `tolerance`, `holds` and `relation`.
#' @examples
#' draws <- rnorm(1000)^2
#' theory_check("Mean of a chi-square", 1, mean(draws), 4 * sd(draws) / sqrt(1000))
#' @export
theory_check <- function(
  quantity,
  theory,
  observed,
  tolerance = 0,
  relation = c("equals", "differs from", "is at most", "is at least")
) {
  relation <- check_choice(relation, c("equals", "differs from", "is at most", "is at least"))
  if (!is.character(quantity)) {
    abort("argument", "{.arg quantity} must be text.")
  }
  numbers <- list(theory = theory, observed = observed, tolerance = tolerance)
  for (name in names(Filter(Negate(is.numeric), numbers))) {
    check_numbers(numbers[[name]], arg = name)
  }
  checks <- do.call(recycle, c(list(quantity = quantity), lapply(numbers, as.double)))
  gap <- checks$observed - checks$theory
  holds <- switch(
    relation,
    "equals" = abs(gap) <= checks$tolerance,
    "differs from" = abs(gap) > checks$tolerance,
    "is at most" = gap <= checks$tolerance,
    "is at least" = -gap <= checks$tolerance
  )
  cbind(checks, holds = holds %in% TRUE, relation = relation)
}
