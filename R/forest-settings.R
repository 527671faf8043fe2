# The arguments that forests and boosted models share, checked.

# A whole number, or Inf for no limit.
check_limit <- function(x, min = 1, arg = deparse(substitute(x))) {
  if (identical(x, Inf)) Inf else as.double(check_count(x, min, arg = arg))
}

tree_limits <- function(data, split, mtry, depth, max_leaves, min_leaf_size) {
  d <- ncol(data$x)
  limits <- list(
    mtry = check_count(
      mtry %||% max(1, floor(if (is_classification(data)) sqrt(d) else d / 3)),
      max = d,
      arg = "mtry"
    ),
    depth = if (split == "centered") {
      as.double(check_count(depth %||% floor(log2(nrow(data$x))), 0, 128, arg = "depth"))
    } else {
      check_limit(depth %||% Inf, 0, "depth")
    },
    max_leaves = check_limit(max_leaves %||% Inf, arg = "max_leaves"),
    min_leaf_size = check_count(min_leaf_size)
  )
  unused <- c(
    mtry = split != "cart" && !is.null(mtry),
    max_leaves = split != "cart" && is.finite(limits$max_leaves),
    min_leaf_size = !split %in% c("cart", "median") && limits$min_leaf_size > 1
  )
  if (any(unused)) {
    abort("argument", "{.arg {names(which(unused))}} {?has/have} no meaning for {split} trees.")
  }
  limits
}

check_weights <- function(weights, rows) {
  if (is.null(weights)) {
    return(numeric())
  }
  weights <- check_numbers(weights, 0)
  if (length(weights) != rows || max(weights) == 0) {
    abort(
      "argument",
      "{.arg weights} needs a number for each of the {rows} rows, and not all zero."
    )
  }
  # Only their ratios count, and a power of two keeps those exact.
  weights / 2^floor(log2(max(weights)))
}

# The columns of the encoded predictors that hold the codes of a factor, and their variables.
factor_columns <- function(layout) {
  columns <- layout$columns
  variables <- which(columns$kinds == "factor")
  list(variables = variables, columns = cumsum(columns$widths)[variables])
}

# Renumbers the levels of each factor in the order of their mean outcome.
order_levels <- function(data, weights = numeric()) {
  factors <- factor_columns(data$layout)
  if (length(factors$variables) > 0 && length(weights) == 0) {
    weights <- rep(1, nrow(data$y))
  }
  for (k in seq_along(factors$variables)) {
    codes <- data$x[, factors$columns[k]]
    labels <- data$layout$columns$labels[[factors$variables[k]]]
    masses <- c(rowsum(weights, codes))
    centred <- sweep(data$y, 2, colSums(weights * data$y) / sum(weights))
    means <- rowsum(weights * centred, codes) / pmax(masses, .Machine$double.xmin)
    if (ncol(means) > 1) {
      means <- means %*% svd(sqrt(masses) * means, 0, 1)$v
    }
    # Neither rounding nor the sign of a singular vector may decide the order, so the labels do.
    scores <- round(c(means) / max(abs(means), .Machine$double.xmin), 10)
    alphabetical <- order(labels, method = "radix")
    if (ncol(data$y) > 1) {
      scores <- scores * sign(c(scores[alphabetical][scores[alphabetical] != 0], 1)[1])
    }
    ranking <- alphabetical[order(scores[alphabetical])]
    data$layout$columns$labels[[factors$variables[k]]] <- labels[ranking]
    data$x[, factors$columns[k]] <- match(codes, ranking)
  }
  data
}

# A matrix with the lower and upper end of each column.
check_domain <- function(domain, data) {
  x <- data$x
  observed <- cpp_column_ranges(x)
  if (is.null(domain)) {
    return(observed)
  }
  values <- check_numbers(domain)
  if (
    !(length(values) == 2 || identical(dim(domain), dim(observed))) ||
      any(diff(matrix(values, 2)) <= 0)
  ) {
    abort(
      "argument",
      "{.arg domain} must be a lower and a higher number, or a matrix with those two rows
       and {ncol(x)} column{?s}."
    )
  }
  domain <- matrix(values, 2, ncol(x))
  factors <- factor_columns(data$layout)$columns
  domain[, factors] <- observed[, factors]
  outside <- design_names(data$layout)[observed[1, ] < domain[1, ] | observed[2, ] > domain[2, ]]
  if (length(outside) > 0) {
    abort(
      "data",
      "Column{?s} {.val {outside}} of the training data {?is/are} not within {.arg domain}."
    )
  }
  domain
}

# Stops unless the leaves that can hold a query are few enough to enumerate.
check_enumerable <- function(fit) {
  settings <- fit$settings
  advice <- c(i = "Use finitely many {.arg trees}.")
  if (settings$split == "cart") {
    abort("unsupported", c("Breiman's infinite forest has no closed form.", advice))
  }
  if (is_resampled(fit) || length(settings$weights) > 0) {
    abort(
      "unsupported",
      c("The infinite forest takes no resampling and no {.arg weights}.", advice)
    )
  }
  d <- ncol(fit$x)
  levels <- ceiling(log2(nrow(fit$x) / settings$min_leaf_size))
  leaves <- switch(
    settings$split,
    centered = if (settings$aggregate == "kernel") 0 else choose(settings$depth + d - 1, d - 1),
    adaptive = choose(min(levels + 2, settings$depth) + d - 1, d - 1),
    median = d^min(levels, settings$depth)
  )
  limit <- c(centered = 1e6, adaptive = 2e5, median = 2e6)[[settings$split]]
  if (leaves > limit) {
    abort(
      "unsupported",
      c(
        "This infinite forest has about {signif(leaves, 2)} leaves for each query, and the limit is {limit}.",
        advice
      )
    )
  }
}
