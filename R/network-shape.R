# The layers of a network, and where each keeps its parameters.

# `sizes` are those of the input, a hidden layer and the output. `rate` multiplies the gradient.
network_shape <- function(architecture, sizes, parametrization, intercept) {
  depth <- architecture$depth
  if (!intercept) {
    architecture$sigma_b <- 0
  }
  layers <- rep(sizes, c(1, depth, 1))
  scales <- if (parametrization == "ntk") {
    list(
      weight_scales = architecture$sigma_w / sqrt(layers[-(depth + 2)]),
      bias_scales = rep(architecture$sigma_b, depth + 1),
      rate = 1
    )
  } else if (depth == 1) {
    list(weight_scales = c(1, 1 / sizes[2]), bias_scales = c(intercept, 0), rate = sizes[2])
  } else {
    abort(
      "argument",
      "The mean-field parametrisation has one hidden layer, not a {.arg depth} of {depth}."
    )
  }
  c(architecture, list(parametrization = parametrization, sizes = layers), scales)
}

layer_counts <- function(shape) (shape$sizes[-length(shape$sizes)] + 1) * shape$sizes[-1]

# A matrix for each layer, with a column for each unit and its bias in the last row.
layer_weights <- function(shape, theta) {
  counts <- layer_counts(shape)
  check_intact(sum(counts) == length(theta))
  Map(
    function(end, count, units) matrix(theta[end - count + seq_len(count)], ncol = units),
    cumsum(counts),
    counts,
    shape$sizes[-1]
  )
}

network_start <- function(shape, start = NULL) {
  count <- sum(layer_counts(shape))
  require_doubles(12 * count, "Use a narrower network.")
  if (!is.null(start) && length(start) != count) {
    abort("argument", "{.arg start} must have {count} numbers, not {length(start)}.")
  }
  if (!is.null(start)) {
    return(unname(check_numbers(start)))
  }
  theta <- stats::rnorm(count)
  if (shape$parametrization == "ntk" && all(shape$bias_scales != 0)) {
    return(theta)
  }
  layers <- layer_weights(shape, theta)
  for (l in which(shape$bias_scales == 0)) {
    layers[[l]][shape$sizes[l] + 1, ] <- 0
  }
  if (shape$parametrization == "mean_field") {
    layers <- list(sweep(layers[[1]], 2, sqrt(colSums(layers[[1]]^2)), "/"), sign(layers[[2]]))
  }
  unlist(layers)
}
