#' Kernels
#'
#' With r the Euclidean distance between two rows, and l the `bandwidth`:
#'
#' | Kernel | Value |
#' |---|---|
#' | `kernel_linear()` | \eqn{x'z} |
#' | `kernel_polynomial()` | \eqn{(scale\, x'z + offset)^{degree}}{(scale x'z + offset)^degree} |
#' | `kernel_gaussian()` | \eqn{\exp(-r^2 / (2 l^2))} |
#' | `kernel_laplace()` | \eqn{\exp(-r / l)} |
#' | `kernel_matern()` | Matern's function of \eqn{\sqrt{2\nu}\, r / l}{sqrt(2 nu) r / l}, with value 1 at 0 |
#' | `kernel_centered_forest()` | The chance that x and z share a leaf of a centered tree |
#' | `kernel_precomputed()` | The predictors are the kernel's values, with a column for each training row |
#'
#' For the Gaussian kernel, kernlab's `sigma` and scikit-learn's `gamma` are \eqn{1 / (2 l^2)}.
#'
#' Kernels can be added, and multiplied by each other or by a positive number. Wherever a kernel is
#' wanted, a function of two matrices that gives the matrix of their kernel values serves too; so
#' does, more slowly, a function of two rows. For networks, see [kernel_ntk()].
#'
#' @param bandwidth A number, or `NULL` for the median distance between the training rows (of 2,000
#'   of them, if there are more).
#' @param degree A whole number.
#' @param offset,scale Numbers of at least 0.
#' @param nu A number above 0: the smoothness. 1/2, 3/2 and 5/2 are the fast ones.
#' @param depth A whole number up to 128, or `NULL` for `floor(log2(n))`.
#' @param domain As in [fit_forest()]. By default the unit cube if the training rows lie in it, and
#'   their range otherwise.
#' @param kernel A kernel.
#' @param x,z Matrices, data frames or vectors of rows.
#' @param threads A whole number; see [interpolearn-package] for the default.
#' @return A kernel. `kernel_matrix()` gives its values, with a row for each row of `x`.
#' @examples
#' kernel_matrix(kernel_gaussian(1), 0:2)
#' 2 * kernel_laplace() + kernel_linear()
#' @export
kernel_linear <- function() {
  new_kernel("polynomial", "linear", degree = 1L, offset = 0, scale = 1, centre = numeric())
}

#' @rdname kernel_linear
#' @export
kernel_polynomial <- function(degree = 2, offset = 1, scale = 1) {
  new_kernel(
    "polynomial",
    "polynomial",
    degree = check_count(degree),
    offset = check_number(offset, 0),
    scale = check_number(scale, 0),
    centre = numeric()
  )
}

#' @rdname kernel_linear
#' @export
kernel_gaussian <- function(bandwidth = NULL) radial_kernel("Gaussian", Inf, bandwidth)

#' @rdname kernel_linear
#' @export
kernel_laplace <- function(bandwidth = NULL) radial_kernel("Laplace", 0.5, bandwidth)

#' @rdname kernel_linear
#' @export
kernel_matern <- function(bandwidth = NULL, nu = 1.5) {
  nu <- if (identical(nu, Inf)) Inf else check_number(nu, 0, 50, above = TRUE)
  radial_kernel(paste("Matern", format(nu)), nu, bandwidth)
}

#' @rdname kernel_linear
#' @export
kernel_centered_forest <- function(depth = NULL, domain = NULL) {
  if (!is.null(depth)) {
    depth <- check_count(depth, 0, 128)
  }
  new_kernel("forest", "centered-forest", depth = depth, domain = domain)
}

#' @rdname kernel_linear
#' @export
kernel_precomputed <- function() new_kernel("precomputed", "precomputed")

#' @rdname kernel_linear
#' @export
kernel_matrix <- function(kernel, x, z = x, threads = NULL) {
  job <- new_job(threads)
  data <- predictors_alone(x)
  z <- if (missing(z)) data$x else encode_new(z, data$layout)
  if (anyNA(z)) {
    abort("data", "{.arg z} has a missing value in row {which(is.na(rowSums(z)))[1]}.")
  }
  require_doubles(as.double(nrow(data$x)) * nrow(z), "Use fewer rows.")
  kernel <- settle_kernel(as_kernel(kernel), data, job)
  cpp_kernel_matrix(with_calls(kernel), data$x, z, job)
}

predictors_alone <- function(x) training_data(x, numeric(NROW(x)))

new_kernel <- function(type, name, ...) {
  structure(
    list(type = type, name = name, ...),
    class = c("interpolearn_kernel", "interpolearn_labelled")
  )
}

radial_kernel <- function(name, smoothness, bandwidth) {
  new_kernel("radial", name, smoothness = smoothness, bandwidth = check_bandwidth(bandwidth))
}

# NULL, a number, or one of the `rules` that choose it.
check_bandwidth <- function(bandwidth, rules = c("loo", "ml")) {
  if (is.null(bandwidth)) {
    NULL
  } else if (is.character(bandwidth) && length(rules) > 0) {
    check_choice(bandwidth, rules)
  } else {
    check_number(bandwidth, 0, above = TRUE)
  }
}

as_kernel <- function(kernel) {
  if (inherits(kernel, "interpolearn_kernel")) {
    return(kernel)
  }
  if (identical(kernel, "precomputed")) {
    return(kernel_precomputed())
  }
  if (!is.function(kernel) || identical(environment(kernel), environment(as_kernel))) {
    abort(
      "argument",
      c(
        "{.arg kernel} must be a kernel such as {.code kernel_gaussian()}, or a function of two matrices.",
        i = "For a matrix of kernel values, give it as {.arg x} with {.code kernel = kernel_precomputed()}."
      )
    )
  }
  new_kernel("function", "user's", user = detach_function(kernel))
}

#' @export
Ops.interpolearn_kernel <- function(e1, e2) {
  operator <- .Generic
  if (!operator %in% c("+", "*") || missing(e2)) {
    abort("unsupported", "Kernels can only be added and multiplied.")
  }
  parts <- lapply(list(e1, e2), function(part) {
    if (is.numeric(part)) {
      new_kernel("constant", "constant", value = check_number(part, 0, arg = "the number"))
    } else {
      as_kernel(part)
    }
  })
  if ("precomputed" %in% c(parts[[1]]$type, parts[[2]]$type)) {
    abort("unsupported", "Combine the matrices of a precomputed kernel themselves.")
  }
  new_kernel(
    if (operator == "+") "sum" else "product",
    operator,
    first = parts[[1]],
    second = parts[[2]]
  )
}

utils::globalVariables(".Generic")

#' @export
format.interpolearn_kernel <- function(x, ...) {
  if (x$type == "constant") {
    return(format(x$value))
  }
  if (x$type %in% c("sum", "product")) {
    show <- function(part) {
      if (part$type == "sum" && x$type == "product") {
        paste0("(", format(part), ")")
      } else {
        format(part)
      }
    }
    return(paste(show(x$first), x$name, show(x$second)))
  }
  details <- c(
    if (!is.null(x$activation)) x$activation$name,
    if (!is.null(x$depth)) paste("depth", x$depth),
    if (x$name == "polynomial") paste("degree", x$degree),
    if (is.numeric(x$bandwidth)) paste("bandwidth", format(x$bandwidth, digits = 4))
  )
  paste0(x$name, " kernel", if (length(details) > 0) paste0(" (", toString(details), ")"))
}

# Applies `change` to each kernel in a sum or product.
map_kernel <- function(kernel, change) {
  if (!kernel$type %in% c("sum", "product")) {
    return(change(kernel))
  }
  kernel[c("first", "second")] <- lapply(kernel[c("first", "second")], map_kernel, change)
  kernel
}

kernel_parts <- function(kernel) {
  if (kernel$type %in% c("sum", "product")) {
    c(kernel_parts(kernel$first), kernel_parts(kernel$second))
  } else {
    list(kernel)
  }
}

# Fills in what depends on the training rows. Bandwidths that are not numbers get `bandwidth`.
settle_kernel <- function(kernel, data, job, bandwidth = cpp_median_distance(data$x, job)) {
  x <- data$x
  map_kernel(kernel, function(part) {
    if (part$type == "radial" && !is.numeric(part$bandwidth)) {
      part$bandwidth <- bandwidth
    }
    if (part$type == "forest") {
      part$depth <- part$depth %||% floor(log2(nrow(x)))
      part$domain <- check_domain(part$domain %||% if (min(x) >= 0 && max(x) <= 1) c(0, 1), data)
    }
    if (part$type == "precomputed") {
      check_covariance(x, "x")
    }
    if (part$type == "function") {
      part$columns <- design_names(data$layout)
      part$pairwise <- !takes_matrices(
        part$user,
        `colnames<-`(x[rep(1, 3), , drop = FALSE], part$columns)
      )
    }
    part
  })
}

takes_matrices <- function(user, rows) {
  trial <- tryCatch(suppressWarnings(user(rows[1:2, , drop = FALSE], rows)), error = function(e) {
    NULL
  })
  identical(dim(trial)[1:2], 2:3)
}

kernel_call <- function(user, pairwise, columns) {
  function(x, z) {
    colnames(x) <- colnames(z) <- columns
    one_pair <- function(i, j) checked_values(user(x[i, ], z[j, ]), 1, "kernel")
    values <- if (pairwise) {
      outer(seq_len(nrow(x)), seq_len(nrow(z)), Vectorize(one_pair))
    } else {
      user(x, z)
    }
    checked_values(values, nrow(x) * nrow(z), "kernel")
  }
}

matern_profile <- function(squares, nu) {
  r <- sqrt(2 * nu * squares)
  values <- exp(
    (1 - nu) * log(2) - lgamma(nu) + nu * log(r) - r + log(besselK(r, nu, expon.scaled = TRUE))
  )
  ifelse(is.finite(values), pmin(values, 1), r < 1)
}
