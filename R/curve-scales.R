horizontal_scale <- function(x) {
  spans_decades <- is.numeric(x) && min(x) > 0 && max(x) >= 50 * min(x) &&
    stats::median(unique(x)) < max(x) / 5
  if (spans_decades) ggplot2::scale_x_log10(labels = plain_numbers)
}

vertical_scale <- function(layers, scale, title) {
  points <- layers$points
  null <- layers$nulls$y
  # The upper bands at the peak may run off the top.
  top <- max(pmin(points$high, 3 * max(points$y)), points$y, null, na.rm = TRUE)
  usual <- stats::quantile(points$y[points$measure == "risk"], 0.6, names = FALSE)
  breaks <- pretty(c(0, max(1.6 * null, 1.5 * usual)), 4)
  knee <- max(breaks)
  compress <- scale == "auto" && knee > 0 && max(points$y) > 2 * knee
  caption <- if (compress) sprintf("The vertical axis is compressed above %s.", plain_numbers(knee))
  list(
    if (scale == "log") {
      ggplot2::scale_y_log10(labels = plain_numbers)
    } else if (compress) {
      ggplot2::scale_y_continuous(
        trans = compressed_above(knee), labels = plain_numbers,
        breaks = c(breaks, 10^(ceiling(log10(2 * knee)) + 0:20))
      )
    },
    ggplot2::labs(y = title, caption = caption),
    ggplot2::coord_cartesian(ylim = c(if (scale == "log") min(points$y, null) else 0, top))
  )
}

# Linear up to the knee and logarithmic beyond it, with no kink.
compressed_above <- function(knee) {
  bend <- knee / 10
  scales::trans_new(
    "compressed",
    function(y) pmin(y, knee) + bend * log1p(pmax(y - knee, 0) / bend),
    function(z) pmin(z, knee) + bend * expm1(pmax(z - knee, 0) / bend)
  )
}

drop_nonpositive <- function(layers) {
  for (name in c("points", "theory", "nulls")) {
    layers[[name]] <- layers[[name]][layers[[name]]$y > 0, , drop = FALSE]
  }
  if (nrow(layers$points) == 0) abort("argument", "A risk of zero cannot go on a log scale.")
  layers$points$low <- pmax(layers$points$low, min(layers$points$y) / 10)
  layers
}
