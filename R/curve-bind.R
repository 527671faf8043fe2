#' Combine curves into one plot
#'
#' @param ... Curves from [risk_curve()]. Their names, if any, label them. Otherwise their
#'   learners give the labels.
#' @param deparse.level Not used.
#' @return A curve whose first column is `learner`. A column that only some curves have is `NA` in
#'   the others.
#' @examples
#' problem <- problem_linear(n = 40, signal = 5)
#' widths <- list(p = seq(5, 150, by = 5))
#' autoplot(rbind(
#'   ridgeless = risk_curve(problem, over = widths),
#'   tuned = risk_curve(problem, over = widths, lambda = "optimal")
#' ))
#' @export
rbind.interpolearn_curve <- function(..., deparse.level = 1) {
  curves <- Filter(Negate(is.null), list(...))
  if (!all(vapply(curves, inherits, NA, "interpolearn_curve"))) {
    return(do.call(rbind, lapply(curves, function(x) if (is.data.frame(x)) plain_table(x) else x)))
  }
  parts <- list()
  settings <- NULL
  for (i in seq_along(curves)) {
    part <- label_curve(curves[[i]], rlang::names2(curves)[i])
    # The same learner at the same settings must be another problem, or another seed.
    if (vctrs::vec_duplicate_any(stack_tables(list(settings, part$settings)))) {
      part <- label_curve(curves[[i]], paste0(part$settings$learner[1], " #", i))
    }
    part$draws$setting <- part$draws$setting + NROW(settings)
    settings <- stack_tables(list(settings, part$settings))
    parts[[i]] <- part
  }
  gather <- function(...) stack_tables(lapply(parts, function(part) Reduce(`[[`, c(...), part)))
  table <- gather("table")
  record <- list(
    format = format_version,
    settings = settings,
    ordered = all(vapply(parts, `[[`, NA, "ordered")),
    notes = gather("notes"),
    draws = gather("draws"),
    label = "curves"
  )
  theory <- gather("theory", "values")
  if (nrow(theory) > 0) {
    record$theory <- list(
      settings = stack_tables(list(settings[0, ], gather("theory", "settings"))),
      values = theory
    )
  }
  as_curve(table[union(names(settings), names(table))], record)
}

# The rows of all the tables. A column that is a list in one of them becomes a list in all.
stack_tables <- function(tables) {
  tables <- Filter(Negate(is.null), tables)
  listed <- unique(unlist(lapply(tables, function(table) names(Filter(is.list, table)))))
  vctrs::vec_rbind(
    !!!lapply(tables, function(table) {
      for (name in intersect(listed, names(table))) {
        table[[name]] <- as.list(table[[name]])
      }
      table
    })
  )
}

# The record of the rows that a curve still has, and its `table`, with a `learner` column.
label_curve <- function(curve, name) {
  record <- read_curve(curve)
  # Hidden settings at a limit come along.
  at_limit <- Reduce(`|`, lapply(Filter(is.numeric, record$settings), is.infinite), FALSE)
  kept <- union(record$rows, which(at_limit & "width" %in% names(record$settings)))
  labelled <- function(table) {
    own <- table[["learner"]]
    label <- if (!nzchar(name)) {
      own %||% record$label
    } else if (is.null(own)) {
      name
    } else {
      paste0(name, ": ", own)
    }
    vctrs::vec_cbind(learner = rep_len(label, nrow(table)), table[names(table) != "learner"])
  }
  draws <- vctrs::vec_slice(record$draws, record$draws$setting %in% kept)
  draws$setting <- match(draws$setting, kept)
  if (!is.null(record$theory)) {
    record$theory$settings <- labelled(record$theory$settings)
  }
  list(
    table = labelled(plain_table(curve)),
    settings = labelled(vctrs::vec_slice(record$settings, kept)),
    notes = vctrs::vec_slice(record$notes, kept),
    draws = draws,
    theory = record$theory,
    ordered = record$ordered
  )
}
