horizontal_scale <- function(x) {
  spans_decades <- is.numeric(x) &&
    min(x) > 0 &&
    max(x) >= 50 * min(x) &&
    stats::median(unique(x)) < max(x) / 5
  if (spans_decades) ggplot2::scale_x_log10(labels = plain_numbers)
}

choose_scale <- function(layers, scale) {
  points <- layers$points
  spans <- vapply(split(points$y, points$measure), function(y) max(y) > 20 * min(y), NA)
  if (scale != "auto") {
    scale
  } else if (
    layers$excess &&
      names(layers$roles$titles)[1] == "risk" &&
      (layers$roles$together || length(spans) == 1)
  ) {
    "compressed"
  } else if (any(spans[names(spans) %in% c("risk", "norm")])) {
    "log"
  } else {
    "linear"
  }
}

vertical_scale <- function(layers, scale, panels) {
  points <- layers$points
  # A null risk far above every point would only flatten them.
  null <- Filter(function(y) y < 10 * max(points$y), layers$nulls$y)
  # The upper bands at the peak may run off the top.
  top <- max(pmin(points$high, 3 * max(points$y)), points$y, null, na.rm = TRUE)
  usual <- stats::quantile(points$y[points$measure == points$measure[1]], 0.6, names = FALSE)
  breaks <- pretty(c(0, max(1.6 * null, 1.5 * usual)), 4)
  knee <- max(breaks)
  list(
    if (scale == "log") log_scale(layers$zero),
    if (scale == "compressed" && knee > 0 && max(points$y) > 2 * knee) {
      list(
        ggplot2::scale_y_continuous(
          trans = compressed_above(knee),
          labels = plain_numbers,
          breaks = c(breaks, 10^(ceiling(log10(2 * knee)) + 0:20))
        ),
        ggplot2::labs(
          caption = sprintf("The vertical axis is compressed above %s.", plain_numbers(knee))
        )
      )
    },
    if (!panels) {
      ggplot2::coord_cartesian(
        ylim = c(if (scale == "log") min(points$y, null, layers$limits$y) else 0, top)
      )
    }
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

# On a log scale, zero and what is zero but for rounding get a place of their own, below the rest.
lift_zeros <- function(layers) {
  points <- layers$points
  floor <- min(points$y[points$y > 1e-12 * stats::median(points$y[points$y > 0])], Inf)
  if (is.infinite(floor)) {
    abort("argument", "A risk of zero cannot go on a log scale.")
  }
  zero <- points$y < floor
  layers$zero <- if (any(zero)) floor / 8
  layers$points$y[zero] <- floor / 8
  layers$points$low <- ifelse(zero, NA, pmax(points$low, points$y / 4))
  layers$points$high[zero] <- NA
  layers$limits <- layers$limits[layers$limits$y >= floor / 100, ]
  for (name in c("theory", "nulls")) {
    layers[name] <- list(layers[[name]][layers[[name]]$y > 0, ])
  }
  layers
}

log_scale <- function(zero) {
  ggplot2::scale_y_log10(
    breaks = function(limits) {
      c(zero, Filter(function(b) b > 3 * max(zero, 0), scales::log_breaks()(limits)))
    },
    labels = function(breaks) plain_numbers(replace(breaks, which(breaks < 2 * max(zero, 0)), 0))
  )
}
