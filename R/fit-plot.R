#' Plot a fit
#'
#' @param object,x A fit, from any `fit_*()` function.
#' @param type A string, or `NULL` for the first of these that applies.
#'   * `"path"`: the training, leave-one-out and GCV errors along a path of penalties.
#'   * `"surface"`: the fitted function over one or two numeric predictors, with the data.
#'   * `"errors"`: the outcome against its leave-one-out (or out-of-bag) prediction, since the
#'     fitted values of an interpolating fit say nothing. For classes, the counts of each pair.
#'   * Others that an estimator's own page lists.
#'   * `"profile"`, for every fit: the fitted function through the most central training row, along
#'     each of the six predictors that have the most values.
#' @param ... A place on the fit's path, such as `lambda =`.
#' @return A ggplot; `plot()` draws it too.
#' @examples
#' autoplot(fit_linear(mpg ~ wt, mtcars))
#' autoplot(fit_linear(Species ~ Sepal.Length + Petal.Width, iris))
#' autoplot(fit_linear(mpg ~ ., mtcars))
#' @export
autoplot.interpolearn_fit <- function(object, type = NULL, ...) {
  check_fit(object)
  plots <- c(fit_plots(object), list(profile = plot_profile))
  draw <- plots[[check_choice(type %||% names(plots), names(plots), "type")]]
  draw(object, ...) +
    ggplot2::labs(subtitle = paste(strwrap(fit_title(object), 60), collapse = "\n"))
}

# The plots that a fit has, by type, the default first.
fit_plots <- function(fit) UseMethod("fit_plots")

#' @export
fit_plots.default <- function(fit) {
  c(
    if (sum(fit[["path"]]$lambda > 0) > 1) list(path = plot_path),
    surface_plot(fit),
    list(errors = plot_errors)
  )
}

surface_plot <- function(fit) {
  if (has_surface(fit)) list(surface = if (ncol(fit$x) == 1) plot_line else plot_plane)
}

#' @rdname autoplot.interpolearn_fit
#' @export
plot.interpolearn_fit <- function(x, ...) print(autoplot(x, ...))

has_surface <- function(fit) {
  ncol(fit$x) <= 2 && all(fit$layout$columns$kinds != "factor") && is.null(fit$layout$source$terms)
}

# A row for each entry of a matrix that has a column for each output.
stack_outputs <- function(fit, values, ...) {
  outputs <- make.unique(as.character(output_names(fit) %||% fit$outcome$name))
  data.frame(..., value = c(values), output = factor(rep(outputs, each = nrow(values)), outputs))
}

facet_outputs <- function(fit, ...) {
  if (!is.null(fit$outcome$outputs)) ggplot2::facet_wrap("output", ...)
}

axis_grid <- function(values, count, margin = 0.04) {
  limits <- range(values) +
    c(-1, 1) * if (min(values) < max(values)) margin * diff(range(values)) else 1
  seq(limits[1], limits[2], length.out = count)
}

scores_on_grid <- function(fit, grid, ...) {
  scores <- fit_scores(fit, grid, ..., job = new_job())
  if (ncol(scores) != ncol(fit$y)) {
    abort("argument", "Plot one place on the path at a time.")
  }
  scores
}

plot_line <- function(fit, ...) {
  # The training points and their surroundings join the grid, so that spikes at them show.
  beside <- if (nrow(fit$x) <= 300) diff(range(fit$x)) * 10^c(-2.5, -3, -4)
  near_data <- if (nrow(fit$x) <= 2000) outer(fit$x[, 1], c(0, beside, -1 * beside), "+")
  grid <- sort(c(axis_grid(fit$x, 600), near_data))
  curve <- stack_outputs(fit, scores_on_grid(fit, cbind(grid), ...), x = grid)
  points <- stack_outputs(fit, fit$y, x = fit$x[, 1])
  plot <- ggplot2::ggplot(curve, ggplot2::aes(.data$x, .data$value)) +
    style_interpolearn() +
    ggplot2::labs(x = design_names(fit$layout), y = fit$outcome$name)
  if (is_classification(fit)) {
    return(
      plot +
        ggplot2::aes(colour = .data$output) +
        ggplot2::geom_line(linewidth = 0.8) +
        ggplot2::geom_point(data = points[points$value == 1, ]) +
        ggplot2::labs(y = "Score", colour = fit$outcome$name)
    )
  }
  plot +
    ggplot2::geom_line(colour = main_colour(), linewidth = 0.6) +
    ggplot2::geom_point(data = points) +
    facet_outputs(fit, scales = "free_y")
}

plot_plane <- function(fit, ...) {
  grid <- as.matrix(expand.grid(u = axis_grid(fit$x[, 1], 200), v = axis_grid(fit$x[, 2], 200)))
  scores <- scores_on_grid(fit, grid, ...)
  classes <- is_classification(fit)
  layer <- function(x, values) {
    place <- data.frame(u = x[, 1], v = x[, 2], row.names = NULL)
    if (classes) {
      cbind(place, value = scores_to_classes(values, fit))
    } else {
      stack_outputs(fit, values, place)
    }
  }
  names <- design_names(fit$layout)
  ggplot2::ggplot(layer(grid, scores), ggplot2::aes(.data$u, .data$v, fill = .data$value)) +
    ggplot2::geom_raster(alpha = if (classes) 0.3 else 1) +
    ggplot2::geom_point(data = layer(fit$x, fit$y), shape = 21, size = 2.2, colour = "white") +
    (if (classes) style_interpolearn() else list(plot_theme(), ggplot2::scale_fill_viridis_c())) +
    facet_outputs(fit) +
    ggplot2::coord_cartesian(expand = FALSE) +
    ggplot2::labs(x = names[1], y = names[2], fill = fit$outcome$name)
}

plot_profile <- function(fit, ...) {
  x <- fit$x
  varied <- utils::head(order(-apply(x, 2, vctrs::vec_unique_count)), 6)
  row <- which.min(rowSums(scale(x[, varied, drop = FALSE])^2, na.rm = TRUE))
  names <- make.unique(design_names(fit$layout)[varied])
  along <- function(j, name) {
    values <- sort(c(axis_grid(x[, j], 200, 0), x[row, j]))
    grid <- x[rep(row, length(values)), , drop = FALSE]
    grid[, j] <- values
    stack_outputs(fit, scores_on_grid(fit, grid, ...), x = values, predictor = factor(name, names))
  }
  observed <- stack_outputs(
    fit,
    fit$y[rep(row, length(varied)), , drop = FALSE],
    x = unname(x[row, varied]),
    predictor = factor(names, names)
  )
  ggplot2::ggplot(
    do.call(rbind, Map(along, varied, names)),
    ggplot2::aes(.data$x, .data$value, colour = .data$output)
  ) +
    ggplot2::geom_line(linewidth = 0.7, show.legend = ncol(fit$y) > 1) +
    (if (!is_classification(fit)) ggplot2::geom_point(data = observed, colour = "black")) +
    ggplot2::facet_wrap("predictor", scales = "free_x") +
    ggplot2::scale_x_continuous(n.breaks = 4) +
    style_interpolearn() +
    ggplot2::labs(
      x = NULL,
      y = if (is_classification(fit)) "Score" else fit$outcome$name,
      colour = NULL,
      caption = sprintf("The other predictors are as in row %d.", row)
    )
}

plot_errors <- function(fit, ...) {
  plot_held_out(fit, fit$y - loo_residuals(fit, ...), "Leave-one-out prediction")
}

plot_held_out <- function(fit, scores, title) {
  labels <- ggplot2::labs(x = title, y = fit$outcome$name)
  if (is_classification(fit)) {
    counts <- table(predicted = scores_to_classes(scores, fit), observed = training_outcome(fit))
    return(
      ggplot2::ggplot(as.data.frame(counts), ggplot2::aes(.data$predicted, .data$observed)) +
        ggplot2::geom_tile(ggplot2::aes(alpha = .data$Freq), fill = main_colour()) +
        ggplot2::geom_text(ggplot2::aes(label = .data$Freq)) +
        ggplot2::scale_alpha(range = c(0.05, 0.6), guide = "none") +
        plot_theme() +
        labels
    )
  }
  points <- stack_outputs(fit, fit$y)
  points$predicted <- c(scores)
  ggplot2::ggplot(points, ggplot2::aes(.data$predicted, .data$value)) +
    ggplot2::geom_abline(colour = "grey50", linetype = "dashed") +
    ggplot2::geom_point(colour = main_colour(), na.rm = TRUE) +
    facet_outputs(fit, scales = "free") +
    plot_theme() +
    labels
}

plot_path <- function(fit, ...) {
  check_no_dots(...)
  kinds <- c(loo = "Leave-one-out", gcv = "GCV", train = "Training")
  path <- fit$path[fit$path$lambda > 0, ]
  errors <- data.frame(
    lambda = path$lambda,
    error = unlist(path[names(kinds)], use.names = FALSE),
    kind = factor(rep(kinds, each = nrow(path)), kinds)
  )
  null <- path$loo[nrow(path)]
  top <- min(max(errors$error), 3 * null, max(6 * min(path$loo), null / 5))
  ggplot2::ggplot(errors, ggplot2::aes(.data$lambda, .data$error, colour = .data$kind)) +
    ggplot2::geom_vline(
      xintercept = setdiff(fit$lambda, 0),
      colour = "grey50",
      linetype = "dashed"
    ) +
    ggplot2::geom_line(linewidth = 0.8) +
    ggplot2::scale_x_log10(labels = plain_numbers) +
    ggplot2::coord_cartesian(ylim = c(0, top)) +
    style_interpolearn() +
    ggplot2::labs(x = "lambda", y = "Mean squared error", colour = NULL)
}
