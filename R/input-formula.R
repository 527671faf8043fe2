# A formula becomes a `source`: its two sides, the raw `inputs` that it reads, the positions of the
# `plain` ones among them, the `expressions` to evaluate, and the `terms` if any is a product.
read_formula <- function(formula, data) {
  if (!rlang::is_formula(formula, lhs = TRUE)) {
    abort("argument", "The formula needs an outcome on its left, as in {.code y ~ .}.")
  }
  env <- environment(formula) %||% globalenv()
  name <- deparse1(formula[[2]])
  data <- formula_data(data)
  y <- evaluate_term(
    formula[[2]],
    data[intersect(all.vars(formula[[2]]), names(data))],
    env,
    names(data)
  )
  data <- add_loose_variables(data, all.vars(formula[[3]]), env, NROW(y))
  parsed <- parse_terms(formula, data$own, names(data$all))
  data <- data$all

  expressions <- lapply(parsed$expressions, inline_locals, names(data), env)
  read <- union(parsed$plain, intersect(unlist(lapply(expressions, all.vars)), names(data)))
  raw <- take_columns(data, match_columns(data, read, length(read), "data"))
  source <- list(
    formula = as.list(formula)[2:3],
    inputs = describe_columns(raw),
    plain = seq_along(parsed$plain),
    terms = parsed$terms,
    expressions = lapply(expressions, fix_expression, raw)
  )
  list(
    predictors = derive_variables(raw, source),
    y = y,
    name = name,
    source = source,
    intercept = parsed$intercept
  )
}

formula_data <- function(data) {
  if (is.null(data)) {
    return(data.frame())
  }
  if (is.matrix(data) && !is.null(colnames(data))) {
    data <- matrix_to_frame(data)
  }
  if (rlang::is_bare_list(data) && length(unique(vapply(data, NROW, 1))) == 1) {
    data <- unnamed_frame(data)
  }
  if (!is.data.frame(data) || is.null(names(data))) {
    abort("data", "{.arg data} must be a data frame, not {describe_value(data)}.")
  }
  unusable <- names(data)[duplicated(names(data)) | !nzchar(names(data))]
  if (length(unusable) > 0) {
    abort("data", "A formula needs distinct column names, but {.arg data} has {.val {unusable}}.")
  }
  vctrs::new_data_frame(.subset(data, seq_along(data)), n = nrow(data))
}

# Variables outside the data that have a value for each row count as columns too.
add_loose_variables <- function(data, variables, env, rows) {
  loose <- mget(
    setdiff(variables, c(".", names(data))),
    env,
    ifnotfound = list(NULL),
    inherits = TRUE
  )
  loose <- Filter(function(v) !is.null(v) && !is.function(v) && NROW(v) == rows, loose)
  if (rows == 1 && ncol(data) > 0) {
    loose <- list()
  }
  size <- if (ncol(data) > 0) nrow(data) else rows
  list(own = names(data), all = vctrs::new_data_frame(c(data, loose), n = size))
}

# terms() takes time and memory as the square of the number of variables, so it is shown only
# the columns that the formula names. The rest of a dot goes round it.
parse_terms <- function(formula, own, available) {
  dot <- setdiff(own, all.vars(formula[[2]]))
  named <- all.vars(formula[[3]])
  bypass <- if (has_plain_dot(formula[[3]])) setdiff(dot, named)
  shown <- if (length(bypass) > 0) intersect(dot, named) else dot
  if (length(bypass) > 0 && length(shown) == 0) {
    shown <- bypass[1]
  }
  if ("." %in% named) {
    if (length(shown) == 0) {
      abort("data", "The training data have no predictors.")
    }
    sum <- Reduce(function(a, b) call("+", a, b), lapply(shown, as.name))
    formula[[3]] <- do.call(substitute, list(formula[[3]], list(. = call("(", sum))))
  }
  terms <- withCallingHandlers(stats::terms(formula), error = function(e) {
    abort("argument", "Cannot read the formula.", parent = e)
  })
  if (!is.null(attr(terms, "offset"))) {
    abort("unsupported", "Offsets are not supported: subtract them from the outcome.")
  }
  variables <- as.list(attr(terms, "variables"))[-1]
  labels <- vapply(variables, function(v) if (is.symbol(v)) as.character(v) else deparse1(v), "")
  is_column <- vapply(variables, is.symbol, NA)
  absent <- setdiff(labels[-1][is_column[-1]], available)
  if (length(absent) > 0) {
    abort("data", "{.arg data} lacks the column{?s} {.val {absent}}.")
  }

  factors <- attr(terms, "factors")
  members <- lapply(seq_along(attr(terms, "order")), function(k) labels[factors[, k] > 0])
  members <- Filter(function(term) !identical(term, labels[1]), members)
  used <- labels %in% unlist(members)
  plain <- union(bypass, labels[used & is_column])
  if ("." %in% named) {
    plain <- intersect(available, plain)
  }
  all <- c(plain, labels[used & !is_column])
  singles <- which(all %in% c(bypass, unlist(members[lengths(members) == 1])))
  products <- lapply(members[lengths(members) > 1], match, all)
  list(
    plain = plain,
    expressions = stats::setNames(variables, labels)[used & !is_column],
    terms = if (length(products) > 0) list(singles = singles, products = products),
    intercept = attr(terms, "intercept") == 1
  )
}

# Whether the right-hand side adds a dot, and uses it in no other way.
has_plain_dot <- function(side) {
  if (sum(all.names(side) == ".") != 1) {
    return(FALSE)
  }
  while (rlang::is_call(side, c("+", "-"), n = 2)) {
    if (rlang::is_call(side, "+") && identical(side[[3]], quote(.))) {
      return(TRUE)
    }
    side <- side[[2]]
  }
  identical(side, quote(.))
}

evaluate_term <- function(expression, data, env = globalenv(), present = names(data)) {
  withCallingHandlers(eval(expression, data, env), error = function(e) {
    absent <- !all(all.vars(expression) %in% present) && length(present) > 0
    columns <- if (absent) "The data have the column{?s} {.val {present}}."
    abort("data", c("Cannot compute {.code {deparse1(expression)}}.", i = columns), parent = e)
  })
}

# Freezes what a term such as poly(x, 2) has learnt, and makes sure that nothing else in it
# depends on which rows it is given.
fix_expression <- function(expression, raw) {
  raw <- raw[intersect(all.vars(expression), names(raw))]
  value <- withCallingHandlers(evaluate_term(expression, raw), error = function(e) {
    columns <- describe_columns(raw)
    check_training_values(encode_columns(raw, columns), columns)
  })
  if (NROW(value) != nrow(raw)) {
    abort("data", "{.code {deparse1(expression)}} must give one value for each row of the data.")
  }
  fixed <- stats::makepredictcall(value, expression)
  some <- seq_len(ceiling(nrow(raw) / 3))
  plain <- function(v) if (is.factor(v)) as.character(v) else as.vector(v)
  part <- tryCatch(plain(eval(fixed, vctrs::vec_slice(raw, some), globalenv())), error = identity)
  whole <- plain(if (is.matrix(value)) value[some, ] else value[some])
  if (!inherits(part, "error") && !isTRUE(all.equal(part, whole, tolerance = 1e-6))) {
    abort(
      "data",
      c(
        "{.code {deparse1(expression)}} gives a row a value that depends on the other rows.",
        i = "Predictions would depend on them too. Compute that column first, or use a recipe."
      )
    )
  }
  fixed
}

# The variables of the formula, from the raw inputs in their training order.
derive_variables <- function(raw, source) {
  if (length(source$expressions) == 0) {
    return(raw)
  }
  rows <- nrow(raw)
  inputs <- source$inputs
  raw <- stats::setNames(as.list(if (is.matrix(raw)) matrix_to_frame(raw) else raw), inputs$names)
  read <- raw[inputs$names %in% unlist(lapply(source$expressions, all.vars))]
  for (j in which(inputs$kinds == "factor" & inputs$names %in% names(read))) {
    codes <- match_levels(raw[[j]], inputs$labels[[j]], inputs$names[j])
    read[[inputs$names[j]]] <- structure(codes, levels = inputs$labels[[j]], class = "factor")
  }
  # Spline bases fail on no rows, and with no rows there is nothing to compute.
  derive <- function(expression) if (rows > 0) evaluate_term(expression, read) else logical()
  vctrs::new_data_frame(c(raw[source$plain], lapply(source$expressions, derive)), n = rows)
}

# For each column of the design, the columns of the encoded variables that multiply to give it.
term_columns <- function(layout) {
  widths <- layout$columns$widths
  blocks <- split(seq_len(sum(widths)), rep(seq_along(widths), widths))
  terms <- layout$source$terms
  products <- lapply(terms$products, function(term) as.matrix(expand.grid(blocks[term])))
  c(list(cbind(as.integer(unlist(blocks[terms$singles])))), products)
}

combine_terms <- function(layout, take, combine) {
  lapply(term_columns(layout), function(columns) {
    Reduce(combine, lapply(seq_len(ncol(columns)), function(k) take(columns[, k])))
  })
}

multiply_terms <- function(x, layout) {
  terms <- layout$source$terms
  if (is.null(terms)) {
    return(x)
  }
  widths <- vapply(terms$products, function(term) prod(layout$columns$widths[term]), 1)
  require_doubles(2 * nrow(x) * (ncol(x) + sum(widths)), "Use fewer interactions.")
  do.call(cbind, combine_terms(layout, function(j) x[, j, drop = FALSE], `*`))
}

# The names of the columns of the design.
design_names <- function(layout) {
  names <- encoded_names(layout$columns)
  if (is.null(layout$source$terms)) {
    return(names)
  }
  unlist(combine_terms(layout, function(j) names[j], function(a, b) paste(a, b, sep = ":")))
}
