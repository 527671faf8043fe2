#' Plot a risk curve
#'
#' Points are the simulation, with two standard errors, and a line is the theory. Where the mean has
#' no standard error, the point is hollow and shows the median, with the band from the 10% to the
#' 90% quantile. The dashed line is the interpolation threshold, and the dotted one is the risk of
#' ignoring the predictors.
#'
#' The numeric swept argument with the most values goes along the axis. The next gives colours, and
#' any others give facets.
#'
#' @param object,x A curve from [risk_curve()], or some of its rows.
#' @param split `TRUE` or `FALSE`: whether to show the bias and the variance too.
#' @param scale A string, for the vertical axis: `"linear"`, `"log"` or `"auto"`. So that both
#'   descents and the peak can be read, `"auto"` compresses the axis above about twice the null risk,
#'   and takes a log scale for a test loss that spans more than a factor of 20.
#' @param ... For `plot()`, the arguments of `autoplot()`.
#' @return A ggplot; `plot()` draws it too.
#' @examples
#' curve <- risk_curve(problem_linear(n = 50, signal = 5), over = list(p = seq(5, 200, by = 5)))
#' autoplot(curve, split = TRUE)
#' @export
autoplot.interpolearn_curve <- function(object, split = FALSE, scale = c("auto", "linear", "log"), ...) {
  check_no_dots(...)
  scale <- check_choice(scale, c("auto", "linear", "log"))
  layers <- curve_layers(object, if (check_flag(split)) c("risk", "bias", "variance") else "risk")
  points <- layers$points
  if (scale == "auto" && !layers$excess && max(points$y) > 20 * min(points$y)) scale <- "log"
  if (scale == "log") layers <- drop_nonpositive(layers)
  colour_key <- ggplot2::guide_legend(order = 1, override.aes = list(linetype = 0))
  ggplot2::ggplot(layers$points, ggplot2::aes(.data$x, .data$y, colour = .data$colour)) +
    reference_layers(layers) +
    simulation_layers(layers) +
    theory_layers(layers) +
    style_interpolearn() +
    horizontal_scale(points$x) +
    vertical_scale(layers, scale, if (layers$excess) "Excess risk" else "Test mean squared error") +
    (if (nlevels(points$facet) > 1) ggplot2::facet_wrap("facet")) +
    ggplot2::guides(
      colour = if (nlevels(points$colour) > 1) colour_key else "none",
      fill = "none", shape = ggplot2::guide_legend(order = 2, override.aes = list(size = 2.5))
    ) +
    ggplot2::labs(
      x = axis_title(layers$axis), colour = layers$colour_title, shape = NULL, linetype = NULL
    )
}

#' @rdname autoplot.interpolearn_curve
#' @export
plot.interpolearn_curve <- function(x, ...) print(autoplot(x, ...))

axis_title <- function(name) {
  titles <- c(p = "Predictors, p", n = "Training rows, n", lambda = "Penalty, lambda")
  if (name %in% names(titles)) titles[[name]] else name
}

reference_layers <- function(layers) {
  line <- function(geom, mapping, table, ...) {
    colour <- if (is.null(table$colour)) list(colour = "grey30")
    if (is.null(colour)) mapping$colour <- ggplot2::aes(colour = .data$colour)$colour
    if (nrow(table) > 0) do.call(geom, c(list(mapping, table, key_glyph = "path", ...), colour))
  }
  list(
    line(
      ggplot2::geom_hline, ggplot2::aes(yintercept = .data$y, linetype = "Null risk"), layers$nulls,
      linewidth = 0.6
    ),
    line(
      ggplot2::geom_vline, ggplot2::aes(xintercept = .data$x, linetype = "Interpolation threshold"),
      layers$thresholds
    ),
    ggplot2::scale_linetype_manual(values = c(
      "Exact theory" = "solid", "Asymptotic theory" = "42", "Null risk" = "dotted",
      "Interpolation threshold" = "longdash"
    ))
  )
}

simulation_layers <- function(layers) {
  points <- layers$points
  crowded <- length(unique(points$x)) > 150
  spread <- points[!is.na(points$low), ]
  unguided <- points[!points$has_theory, ]
  list(
    ggplot2::geom_linerange(
      ggplot2::aes(ymin = .data$low, ymax = .data$high), spread,
      alpha = ifelse(spread$heavy, 0.3, 0.6), linewidth = ifelse(spread$heavy, 1.6, 0.4),
      show.legend = FALSE
    ),
    if (anyDuplicated(unguided[c("colour", "facet")]) > 0) {
      ggplot2::geom_line(ggplot2::aes(group = .data$colour), unguided, alpha = 0.4, show.legend = FALSE)
    },
    ggplot2::geom_point(ggplot2::aes(shape = .data$statistic), size = if (crowded) 1.6 else 2),
    ggplot2::scale_shape_manual(values = stats::setNames(c(16, 1), levels(points$statistic)))
  )
}

theory_layers <- function(layers) {
  theory <- layers$theory
  if (is.null(theory) || anyDuplicated(theory[c("colour", "facet")]) == 0) {
    return(NULL)
  }
  # With one group, a dark line stays visible on top of the points.
  dark <- if (nlevels(layers$points$colour) == 1) list(colour = "grey10")
  mapping <- ggplot2::aes(linetype = .data$kind, group = interaction(.data$colour, .data$kind))
  do.call(ggplot2::geom_line, c(list(mapping, theory, linewidth = 0.5), dark))
}
