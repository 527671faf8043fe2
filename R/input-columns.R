# Columns of any type, as numbers. A description has an entry for each column in `kinds`,
# `widths` and perhaps `names`; `labels` has the levels of a factor or the names in a matrix.

describe_columns <- function(data, coded = FALSE) {
  count <- ncol(data)
  columns <- list(names = colnames_of(data), kinds = rep("number", count), widths = rep(1L, count))
  if (is.matrix(data)) {
    return(columns)
  }
  special <- which(!is_plain_number(data))
  if (length(special) > 0) {
    columns$labels <- vector("list", count)
  }
  for (j in special) {
    column <- .subset2(data, j)
    kind <- columns$kinds[j] <- column_kind(column, column_name(columns, j))
    if (kind == "factor") {
      columns$labels[[j]] <- occurring_levels(column, column_name(columns, j))
      if (coded) {
        columns$coded <- TRUE
      } else {
        columns$widths[j] <- max(1L, length(columns$labels[[j]]))
      }
    } else if (kind == "matrix") {
      columns$labels[j] <- list(colnames(column))
      columns$widths[j] <- ncol(column)
    }
  }
  columns
}

is_plain_number <- function(data) {
  plain <- function(column) is.numeric(column) && is.null(attributes(column))
  vapply(unclass(data), plain, NA, USE.NAMES = FALSE)
}

column_name <- function(columns, j) {
  name <- columns$names[j]
  if (is.null(name) || is.na(name) || !nzchar(name)) paste0("x", j) else name
}

column_kind <- function(column, name) {
  numbers <- is.numeric(column) || is.logical(column)
  kind <- if (length(dim(column)) > 1) {
    if (numbers && is.matrix(column)) (if (ncol(column) == 1) "number" else "matrix")
  } else if (numbers) {
    "number"
  } else if (is.factor(column) || is.character(column)) {
    "factor"
  } else {
    intersect(c("Date", "POSIXt", "difftime"), class(column))
  }
  if (length(kind) != 1) {
    abort(
      "data",
      c(
        "Column {.val {name}} is a {.cls {class(column)}}, which cannot be a predictor.",
        i = "Convert it to numbers or a factor, or leave it out."
      )
    )
  }
  kind
}

used_levels <- function(column) levels(column)[tabulate(column, nlevels(column)) > 0]

occurring_levels <- function(column, name) {
  check_not_misread(column, name)
  if (is.factor(column)) {
    used_levels(column)
  } else {
    labels <- unique(as.vector(column))
    check_spacing(labels, name)
    labels[order(enc2utf8(labels), method = "radix", na.last = NA)]
  }
}

# The columns of `data`, which are in the order of `columns`, as one matrix of doubles.
encode_columns <- function(data, columns) {
  if (is.matrix(data)) {
    if (is.object(data)) {
      data <- matrix(as.double(data), nrow(data), ncol(data))
    }
    if (!is.double(data)) {
      storage.mode(data) <- "double"
    }
    return(data)
  }
  require_doubles(2 * nrow(data) * sum(as.double(columns$widths)), describe_widest(columns))
  blocks <- unclass(data)
  for (j in which(columns$kinds != "number" | !is_plain_number(data))) {
    blocks[[j]] <- encode_column(blocks[[j]], columns, j)
  }
  cpp_join_columns(
    blocks,
    columns$widths,
    nrow(data),
    columns$kinds == "factor" & !isTRUE(columns$coded)
  )
}

describe_widest <- function(columns) {
  j <- which.max(columns$widths)
  if (columns$kinds[j] != "factor") {
    return("Use fewer rows or columns.")
  }
  sprintf("Leave out `%s`, which has %d levels.", column_name(columns, j), columns$widths[j])
}

# A factor comes out as its codes.
encode_column <- function(column, columns, j) {
  name <- column_name(columns, j)
  kind <- columns$kinds[j]
  if (is.atomic(column) && all(is.na(column)) && !anyNA(columns$labels[[j]])) {
    return(rep(NA_real_, NROW(column) * if (kind == "factor") 1 else columns$widths[j]))
  }
  if (kind == "factor" && is.atomic(column) && NCOL(column) == 1) {
    return(match_levels(column, columns$labels[[j]], name))
  }
  found <- column_kind(column, name)
  if (found != kind) {
    if (found == "factor") {
      check_not_misread(column, name)
    }
    abort(
      "data",
      "Column {.val {name}} is a {.cls {class(column)[1]}}, but was a {kind} in training."
    )
  }
  switch(
    kind,
    matrix = {
      order <- match_columns(column, columns$labels[[j]], columns$widths[j], name)
      as.double(take_columns(unclass(column), order))
    },
    difftime = as.double(column, units = "secs"),
    as.double(column)
  )
}

match_levels <- function(column, levels, name) {
  if (is.factor(column) && !anyNA(levels)) {
    codes <- match(levels(column), levels)[column]
  } else {
    codes <- match(as.character(column), levels)
  }
  unseen <- if (anyNA(codes)) setdiff(as.character(column[is.na(codes)]), NA)
  if (length(unseen) > 0) {
    abort(
      "data",
      c(
        "Column {.val {name}} has {cli::qty(unseen)}{?a level/levels} not seen in training:
       {.val {unseen}}.",
        i = "The levels seen were {.val {levels}}."
      )
    )
  }
  codes
}

indicators <- function(codes, count) cpp_join_columns(list(codes), count, length(codes), TRUE)

# The names of the columns of the encoded matrix.
encoded_names <- function(columns) {
  names <- columns$names %||% character(length(columns$kinds))
  blank <- is.na(names) | !nzchar(names)
  names[blank] <- paste0("x", which(blank))
  names <- as.list(names)
  for (j in which(columns$kinds %in% c(if (!isTRUE(columns$coded)) "factor", "matrix"))) {
    labels <- columns$labels[[j]] %||% seq_len(columns$widths[j])
    names[[j]] <- paste0(names[[j]], labels, recycle0 = TRUE)
  }
  unlist(names)
}

# The user's column and the row of an entry of the encoded matrix.
locate_value <- function(x, position, columns) {
  place <- arrayInd(position, dim(x))
  list(row = place[1], column = column_name(columns, which(cumsum(columns$widths) >= place[2])[1]))
}

check_training_values <- function(x, columns) {
  position <- cpp_first_nonfinite(x)
  if (position > 0) {
    place <- locate_value(x, position, columns)
    abort_nonfinite(place$column, place$row, x[position])
  }
}

abort_nonfinite <- function(column, row, value) {
  abort(
    "data",
    c(
      "Column {.val {column}} has {format(value)} in row {row} of the training data.",
      i = "Drop such rows first (see {.fn stats::complete.cases} and {.fn is.finite}), or impute
         them (see {.fn recipes::step_impute_median})."
    )
  )
}
