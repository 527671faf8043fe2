#' @export
fit_plots.interpolearn_gp <- function(fit) {
  c(if (has_surface(fit) && ncol(fit$x) == 1) list(ribbon = plot_ribbon), NextMethod())
}

plot_ribbon <- function(fit, level = 0.95, draws = 0, ...) {
  check_no_dots(...)
  job <- new_job()
  grid <- cbind(sort(c(axis_grid(fit$x, 250, 0.15), if (nrow(fit$x) <= 100) fit$x)))
  paths <- if (check_count(draws, 0) > 0) gp_draws(fit, grid, draws, FALSE, job)
  plot_band(fit, grid, fit_scores(fit, grid, job = job), gp_variances(fit, grid, job), level, paths)
}

# A Gaussian prediction along one predictor, with the data and any sample `paths`.
plot_band <- function(fit, grid, mean, variances, level, paths = NULL) {
  margin <- stats::qnorm((1 + check_number(level, 0, 1)) / 2) * sqrt(c(variances))
  band <- data.frame(x = c(grid), y = c(mean), margin = margin)
  ggplot2::ggplot(band, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_ribbon(
      ggplot2::aes(ymin = .data$y - .data$margin, ymax = .data$y + .data$margin),
      fill = main_colour(),
      alpha = 0.2
    ) +
    (if (!is.null(paths)) {
      lines <- data.frame(x = c(grid), y = c(paths), path = c(col(paths)))
      ggplot2::geom_line(
        ggplot2::aes(group = .data$path),
        lines,
        colour = group_colours(2)[2],
        linewidth = 0.3,
        alpha = 0.7
      )
    }) +
    ggplot2::geom_line(colour = main_colour(), linewidth = 0.9) +
    ggplot2::geom_point(data = data.frame(x = c(fit$x), y = c(fit$y))) +
    plot_theme() +
    ggplot2::labs(
      x = design_names(fit$layout),
      y = fit$outcome$name,
      caption = sprintf("The band holds %g%%.", 100 * level)
    )
}
