#' The style of the package's figures
#'
#' A plain theme with text large enough for a slide, and Okabe and Ito's colours, which readers with
#' colour blindness can tell apart. Beyond eight groups the colours come from viridis.
#'
#' @param base_size A number: the font size in points.
#' @return A list of ggplot2 components, to add to a plot.
#' @examples
#' ggplot2::ggplot(mtcars, ggplot2::aes(wt, mpg, colour = factor(cyl))) +
#'   ggplot2::geom_point() +
#'   style_interpolearn()
#' @export
style_interpolearn <- function(base_size = 14) {
  base_size <- check_number(base_size, 0, above = TRUE)
  colour <- ggplot2::scale_colour_discrete()
  fill <- ggplot2::scale_fill_discrete()
  colour$palette <- fill$palette <- group_colours
  list(plot_theme(base_size), colour, fill)
}

plot_theme <- function(base_size = 14) {
  ggplot2::theme_minimal(base_size) +
    ggplot2::theme(
      plot.background = ggplot2::element_rect(fill = "white", colour = NA),
      panel.grid.minor = ggplot2::element_blank(),
      panel.grid.major = ggplot2::element_line(colour = "grey92"),
      panel.spacing = ggplot2::unit(1.2, "lines"),
      plot.title.position = "plot",
      plot.subtitle = ggplot2::element_text(colour = "grey30", size = ggplot2::rel(0.9)),
      plot.caption = ggplot2::element_text(colour = "grey30"),
      strip.text = ggplot2::element_text(size = ggplot2::rel(0.95)),
      legend.position = "bottom",
      legend.key.width = ggplot2::unit(2.2, "lines"),
      plot.margin = ggplot2::margin(8, 16, 6, 6),
      legend.box = "vertical",
      legend.margin = ggplot2::margin(),
      legend.spacing.y = ggplot2::unit(2, "pt")
    )
}

group_colours <- function(n) {
  okabe_ito <- c(
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
    "black",
    "grey55"
  )
  if (n <= length(okabe_ito)) okabe_ito[seq_len(n)] else grDevices::hcl.colors(n, "viridis")
}

main_colour <- function() group_colours(1)

plain_numbers <- function(x) ifelse(is.na(x), NA, formatC(x, format = "g", digits = 6, width = 1))
