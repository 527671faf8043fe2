# New data, encoded as the training data were: one row for each row, NA where a value is missing.
encode_new <- function(newdata, layout) {
  source <- layout$source
  predictors <- if (is.null(source)) {
    select_columns(newdata, layout$columns)
  } else if (is.null(source$recipe)) {
    derive_variables(select_columns(newdata, source$inputs), source)
  } else {
    bake_recipe(newdata, source)
  }
  x <- encode_columns(predictors, layout$columns)
  if (cpp_first_nonfinite(x) > 0 && any(is.infinite(x))) {
    place <- locate_value(x, which(is.infinite(x))[1], layout$columns)
    abort(
      "data",
      c(
        "Column {.val {place$column}} of {.arg newdata} is infinite in row {place$row}.",
        i = "Set it to `NA` to get `NA` for that row."
      )
    )
  }
  multiply_terms(x, layout)
}

# The columns of `newdata` that `columns` describes, in that order.
select_columns <- function(newdata, columns) {
  count <- length(columns$kinds)
  if (is.numeric(newdata) && is.null(dim(newdata)) && sum(columns$widths) > 1) {
    newdata <- matrix(newdata, nrow = 1, dimnames = list(NULL, names(newdata)))
  }
  newdata <- as_predictors(newdata, "newdata")
  if (is.matrix(newdata) && any(columns$kinds != "number")) {
    lone_matrix <- identical(columns$kinds, "matrix")
    newdata <- if (lone_matrix) unnamed_frame(list(newdata)) else matrix_to_frame(newdata)
  }
  take_columns(newdata, match_columns(newdata, columns$names, count, "newdata"))
}

# Where the `count` columns called `wanted` are in `data`.
match_columns <- function(data, wanted, count, arg) {
  have <- colnames_of(data)
  if (is.null(wanted) || is.null(have) || identical(have, wanted)) {
    if (ncol(data) != count) {
      abort("data", "{.arg {arg}} has {ncol(data)} column{?s}, but the fit has {count}.")
    }
    return(seq_len(count))
  }
  found <- match(wanted, have)
  absent <- wanted[is.na(found)]
  if (length(absent) > 0) {
    abort("data", "{.arg {arg}} lacks the column{?s} {.val {absent}}.")
  }
  repeated <- unique(c(wanted[duplicated(wanted)], intersect(have[duplicated(have)], wanted)))
  if (length(repeated) > 0) {
    abort(
      "data",
      c(
        "More than one column is called {.val {repeated}}, so {.arg {arg}} cannot be matched.",
        i = "Make the names unique, or give exactly the training columns in their order."
      )
    )
  }
  found
}

colnames_of <- function(data) if (is.matrix(data)) colnames(data) else names(data)

take_columns <- function(data, positions) {
  if (identical(positions, seq_len(ncol(data)))) {
    data
  } else if (is.matrix(data)) {
    data[, positions, drop = FALSE]
  } else {
    vctrs::new_data_frame(.subset(data, positions), n = nrow(data))
  }
}

# Calls `compute` on the complete rows of `newdata` (the training rows if it is NULL), and
# returns its matrix with a row of NA for each of the others.
on_new_rows <- function(fit, newdata, compute) {
  x <- if (is.null(newdata)) fit$x else encode_new(newdata, fit$layout)
  if (cpp_first_nonfinite(x) == 0) {
    return(compute(x))
  }
  complete <- which(stats::complete.cases(x))
  result <- compute(x[complete, , drop = FALSE])
  place <- match(seq_len(nrow(x)), complete)
  if (!isS4(result)) {
    return(vctrs::vec_slice(result, place))
  }
  rbind(result, NA)[replace(place, is.na(place), length(complete) + 1), , drop = FALSE]
}
