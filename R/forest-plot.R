#' @export
fit_plots.interpolearn_trees <- function(fit) {
  forest <- inherits(fit, "interpolearn_forest")
  planar <- forest && has_surface(fit) && ncol(fit$x) == 2
  c(
    surface_plot(fit),
    if (fit$settings$split == "cart") list(importance = plot_importance),
    if (is_resampled(fit)) list(errors = plot_out_of_bag),
    if (planar && !is_infinite(fit)) list(partition = plot_partition),
    if (planar) list(zone = plot_zone)
  )
}

plot_importance <- function(fit, ...) {
  check_no_dots(...)
  table <- tidy(fit)
  table <- utils::tail(table[order(table$estimate), ], 25)
  table$term <- factor(seq_len(nrow(table)), labels = make.unique(table$term))
  ggplot2::ggplot(table, ggplot2::aes(.data$estimate, .data$term)) +
    ggplot2::geom_col(fill = main_colour(), width = 0.7) +
    plot_theme() +
    ggplot2::labs(x = "Impurity importance", y = NULL)
}

plot_out_of_bag <- function(fit, ...) {
  plot_held_out(fit, as.matrix(out_of_bag(fit, "score", ...)), "Out-of-bag prediction")
}

plot_partition <- function(fit, tree = 1, ...) {
  job <- new_job()
  model <- forest_model_at(fit, ..., job = job)
  model$trees <- model$trees[check_count(tree, max = length(model$trees))]
  plot_boxes(
    fit,
    unit_boxes(fit, cpp_forest_boxes(model, TRUE, job)),
    fill = NA,
    colour = "grey30"
  ) +
    ggplot2::labs(title = paste("The leaves of tree", tree))
}

plot_zone <- function(fit, ...) {
  zone <- interpolation_zone(fit, ..., job = new_job())
  volume <- sum((zone$upper - zone$lower)[, 1] * (zone$upper - zone$lower)[, 2])
  plot_boxes(fit, zone, fill = main_colour(), colour = "white", alpha = 0.45) +
    ggplot2::labs(
      title = sprintf("The interpolation zone: %s%% of the domain", signif(100 * volume, 2))
    )
}

plot_boxes <- function(fit, boxes, ...) {
  along <- function(bounds, j) fit$domain[1, j] + bounds[, j] * diff(fit$domain[, j])
  table <- data.frame(
    xmin = along(boxes$lower, 1),
    xmax = along(boxes$upper, 1),
    ymin = along(boxes$lower, 2),
    ymax = along(boxes$upper, 2)
  )
  names <- design_names(fit$layout)
  ggplot2::ggplot() +
    ggplot2::geom_rect(
      ggplot2::aes(xmin = .data$xmin, xmax = .data$xmax, ymin = .data$ymin, ymax = .data$ymax),
      table,
      linewidth = 0.3,
      ...
    ) +
    ggplot2::geom_point(
      ggplot2::aes(.data$x, .data$y),
      data.frame(x = fit$x[, 1], y = fit$x[, 2]),
      size = 1
    ) +
    ggplot2::coord_cartesian(fit$domain[, 1], fit$domain[, 2]) +
    plot_theme() +
    ggplot2::theme(panel.grid.major = ggplot2::element_blank()) +
    ggplot2::labs(x = names[1], y = names[2])
}
