#' Plot a risk curve
#'
#' Points are the simulation, with two standard errors, and a line is the theory. Where the mean has
#' no standard error, the point is hollow and shows the median, with the band from the 10% to the
#' 90% quantile. The vertical line is the interpolation threshold, and the dotted one is the risk of
#' ignoring the predictors.
#'
#' The numeric swept argument with the most values goes along the axis, or all of them if `over` was
#' a data frame. The learner, or else the next argument, gives colours, and any others give facets.
#' The legend says whether the theory is exact or asymptotic.
#'
#' @param object,x A curve from [risk_curve()], or some of its rows.
#' @param split `TRUE` or `FALSE`: whether to show the bias and the variance too.
#' @param measure Strings: which of `"risk"`, `"error"`, `"train"`, `"norm"`, `"bias"` and
#'   `"variance"` to draw. Each gets a panel.
#' @param scale A string, for the vertical axis: `"linear"`, `"log"` or `"auto"`. So that both
#'   descents and the peak can be read, `"auto"` compresses the axis above about twice the null
#'   risk, and takes a log scale for a test loss that spans more than a factor of 20.
#' @param ... For `plot()`, the arguments of `autoplot()`.
#' @return A ggplot; `plot()` draws it too.
#' @examples
#' curve <- risk_curve(problem_linear(n = 50, signal = 5), over = list(p = seq(5, 200, by = 5)))
#' autoplot(curve, split = TRUE)
#' @export
autoplot.interpolearn_curve <- function(
  object,
  split = FALSE,
  measure = "risk",
  scale = c("auto", "linear", "log"),
  ...
) {
  check_no_dots(...)
  scale <- check_choice(scale, c("auto", "linear", "log"))
  split <- check_flag(split)
  if (length(measure) == 0 || (split && !missing(measure))) {
    abort("argument", "Give {.arg split} or a {.arg measure}.")
  }
  measures <- unique(vapply(measure, check_choice, "", names(measure_titles), "measure"))
  layers <- curve_layers(object, if (split) c("risk", "bias", "variance") else measures, split)
  scale <- choose_scale(layers, scale)
  if (scale == "log") {
    layers <- lift_zeros(layers)
  }
  points <- layers$points
  roles <- layers$roles
  panels <- length(measures) > 1
  references <- reference_layers(layers)
  theory <- theory_layers(layers)
  colour_key <- ggplot2::guide_legend(order = 1, override.aes = list(linetype = 0))
  ggplot2::ggplot(points, ggplot2::aes(.data$x, .data$y, colour = .data$colour)) +
    references +
    simulation_layers(layers) +
    theory +
    line_types(c(references, list(theory))) +
    style_interpolearn() +
    horizontal_scale(points$x) +
    vertical_scale(layers, scale, panels) +
    (if (nlevels(points$facet) > 1) {
      ggplot2::facet_wrap("facet", scales = if (panels) "free_y" else "fixed")
    }) +
    ggplot2::guides(
      colour = if (nlevels(points$colour) > 1) colour_key else "none",
      fill = "none",
      shape = ggplot2::guide_legend(order = 2, override.aes = list(size = 2.5))
    ) +
    ggplot2::labs(
      x = axis_title(roles$axis),
      y = if (!panels) roles$titles[[1]],
      shape = NULL,
      colour = if (length(roles$colour) > 0 && roles$colour[1] != "learner") roles$colour[1]
    )
}

#' @rdname autoplot.interpolearn_curve
#' @export
plot.interpolearn_curve <- function(x, ...) print(autoplot(x, ...))

axis_title <- function(name) {
  titles <- c(p = "Predictors, p", n = "Training rows, n", lambda = "Penalty, lambda")
  if (length(name) == 1 && name %in% names(titles)) {
    titles[[name]]
  } else {
    paste(name, collapse = " / ")
  }
}

reference_layers <- function(layers) {
  line <- function(geom, mapping, table, ...) {
    colour <- if (anyNA(table$colour)) list(colour = "grey30")
    if (is.null(colour)) {
      mapping$colour <- ggplot2::aes(colour = .data$colour)$colour
    }
    if (NROW(table) > 0) do.call(geom, c(list(mapping, table, key_glyph = "path", ...), colour))
  }
  list(
    line(
      ggplot2::geom_hline,
      ggplot2::aes(yintercept = .data$y, linetype = "Null risk"),
      layers$nulls,
      linewidth = 0.6
    ),
    line(
      ggplot2::geom_vline,
      ggplot2::aes(xintercept = .data$x, linetype = "Interpolation threshold"),
      layers$thresholds
    ),
    line(
      ggplot2::geom_hline,
      ggplot2::aes(yintercept = .data$y, linetype = "Kernel limit"),
      layers$limits
    )
  )
}

# A manual scale that no layer uses is a warning.
line_types <- function(lines) {
  if (all(vapply(lines, is.null, NA))) {
    return(NULL)
  }
  ggplot2::scale_linetype_manual(
    name = NULL,
    values = c(
      "Exact theory" = "solid",
      "Asymptotic theory" = "32",
      "Null risk" = "dotted",
      "Kernel limit" = "longdash",
      "Interpolation threshold" = "dotdash"
    )
  )
}

simulation_layers <- function(layers) {
  points <- layers$points
  crowded <- length(unique(points$x)) > 150
  spread <- points[!is.na(points$low), ]
  unguided <- points[!points$has_theory, ]
  list(
    ggplot2::geom_linerange(
      ggplot2::aes(ymin = .data$low, ymax = .data$high),
      spread,
      alpha = ifelse(spread$heavy, 0.3, 0.6),
      linewidth = ifelse(spread$heavy, 1.6, 0.4),
      show.legend = FALSE
    ),
    if (anyDuplicated(unguided[c("colour", "facet")]) > 0) {
      ggplot2::geom_line(
        ggplot2::aes(group = .data$colour),
        unguided,
        alpha = 0.4,
        show.legend = FALSE
      )
    },
    ggplot2::geom_point(ggplot2::aes(shape = .data$statistic), size = if (crowded) 1.6 else 2),
    ggplot2::scale_shape_manual(values = stats::setNames(c(16, 1), levels(points$statistic)))
  )
}

theory_layers <- function(layers) {
  theory <- layers$theory
  if (NROW(theory) == 0 || anyDuplicated(theory[c("colour", "facet")]) == 0) {
    return(NULL)
  }
  # With one group, a dark line stays visible on top of the points.
  dark <- if (nlevels(layers$points$colour) == 1) list(colour = "grey10")
  mapping <- ggplot2::aes(linetype = .data$kind, group = interaction(.data$colour, .data$kind))
  do.call(ggplot2::geom_line, c(list(mapping, theory, linewidth = 0.5), dark))
}
