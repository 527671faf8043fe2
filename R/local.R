# What nearest neighbours and windows share: a `rule` for the core, and one argument for its size,
# which any method can change, since nothing is computed until a prediction is asked for. Each
# supplies local_sizes(fit, ...): the sizes asked for, checked.
local_sizes <- function(fit, ...) UseMethod("local_sizes")

new_local_fit <- function(class, data, kind, exponent, empty = "mean") {
  fit <- new_fit(
    c(class, "interpolearn_local", "interpolearn_averaging"),
    data,
    list(rule = list(kind = kind, exponent = exponent), empty = empty)
  )
  fit$fallback <- empty_prediction(fit, empty)
  fit
}

#' @export
fit_parts.interpolearn_local <- function(fit) c(rule = "list", fallback = "double")

# Calls core(rule) at the distinct sizes, and gives its columns in the order asked for. An infinite
# bandwidth takes another route through the core, so it goes by itself.
at_sizes <- function(fit, sizes, core) {
  if (length(sizes) == 1) {
    return(core(c(fit$rule, list(sizes = sizes))))
  }
  outputs <- ncol(fit$y)
  distinct <- ascending(sizes)
  parts <- lapply(split(distinct, is.infinite(distinct)), function(part) {
    core(c(fit$rule, list(sizes = part)))
  })
  scores <- if (length(parts) == 1) parts[[1]] else do.call(cbind, parts)
  scores <- scores[,
    rep((match(sizes, distinct) - 1) * outputs, each = outputs) + seq_len(outputs),
    drop = FALSE
  ]
  colnames(scores) <- if (outputs == 1) as.character(signif(sizes, 6))
  scores
}

#' @export
fit_scores.interpolearn_local <- function(fit, x, ..., job) {
  at_sizes(fit, local_sizes(fit, ...), function(rule) {
    cpp_local_means(rule, fit$x, fit$y, x, fit$fallback, job)
  })
}

left_out_residuals <- function(fit, sizes, rows, job) {
  check_can_leave_out(nrow(fit$x))
  means <- at_sizes(fit, sizes, function(rule) {
    cpp_left_out_means(rule, fit$x, fit$y, rows - 1L, job)
  })
  y <- fit$y[rows, , drop = FALSE]
  if (anyNA(means)) {
    fallback <- rep(fit$fallback, each = length(rows))
    if (identical(fit$empty, "mean")) {
      fallback <- fallback + (fallback - c(y)) / (nrow(fit$x) - 1)
    }
    means[is.na(means)] <- rep_len(fallback, length(means))[is.na(means)]
  }
  c(y) - means
}

# The mean squared leave-one-out error at each size. Blocks of rows keep a long path small.
left_out_losses <- function(fit, sizes, rows, job) {
  blocks <- split(rows, ceiling(seq_along(rows) * length(sizes) * (ncol(fit$y) + 2) / 2e7))
  squares <- Reduce(
    `+`,
    lapply(blocks, function(block) colSums(left_out_residuals(fit, sizes, block, job)^2))
  )
  colSums(matrix(squares, ncol(fit$y))) / length(rows)
}

#' @export
loo_residuals.interpolearn_local <- function(fit, ..., threads = NULL) {
  residuals <- left_out_residuals(
    fit,
    local_sizes(fit, ...),
    seq_len(nrow(fit$x)),
    new_job(threads)
  )
  check_one_place(ncol(residuals), fit)
  shape_outputs(residuals, fit)
}

#' @export
smoother_weights.interpolearn_local <- function(
  fit,
  newdata = NULL,
  ...,
  sparse = NULL,
  threads = NULL
) {
  rule <- c(fit$rule, list(sizes = local_sizes(fit, ...)))
  if (length(rule$sizes) > 1) {
    abort("argument", "Ask for the weights at one place on the path at a time.")
  }
  job <- new_job(threads)
  on_new_rows(fit, newdata, function(x) {
    entries <- cpp_local_weights(rule, fit$x, x, job)
    weights_matrix(
      entries,
      c(nrow(x), nrow(fit$x)),
      sparse,
      if (identical(fit$empty, "mean")) mean_weights(fit)
    )
  })
}

#' @export
coef.interpolearn_local <- function(object, ...) {
  abort("unsupported", "A local average has no coefficients: see {.fn smoother_weights}.")
}

#' @export
tidy.interpolearn_local <- function(x, ...) {
  check_no_dots(...)
  check_fit(x)
  term_table(unlist(c(
    x[intersect(c("k", "bandwidth"), names(x))],
    if (x$rule$exponent > 0) x$rule["exponent"]
  )))
}

#' @export
fit_facts.interpolearn_local <- function(fit) {
  loo <- if (nrow(fit$x) > max(1, fit[["k"]])) sum(loo_residuals(fit)^2) / nrow(fit$x) else NA_real_
  c(fit[intersect(c("k", "bandwidth"), names(fit))], loo = loo)
}

#' @export
fit_plots.interpolearn_local <- function(fit) {
  c(
    surface_plot(fit),
    if (!is.null(fit[["path"]])) list(path = plot_size_path),
    list(errors = plot_errors)
  )
}

plot_size_path <- function(fit, ...) {
  check_no_dots(...)
  name <- names(fit$path)[1]
  ggplot2::ggplot(fit$path, ggplot2::aes(.data[[name]], .data$loo)) +
    ggplot2::geom_vline(xintercept = fit[[name]], colour = "grey50", linetype = "dashed") +
    ggplot2::geom_line(colour = main_colour(), linewidth = 0.8) +
    ggplot2::scale_x_log10(labels = plain_numbers) +
    plot_theme() +
    ggplot2::labs(y = "Leave-one-out error")
}

# The plan's path over a size. The fit needs only one of its values.
size_path <- function(sweep, name) {
  if (is.numeric(sweep$varied[[name]])) stats::setNames(list(min), name)
}
