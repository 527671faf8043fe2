# The tables that the plot of a curve draws. Each has `x` or `y`, and a `facet`.
curve_layers <- function(curve, measures) {
  record <- read_curve(curve)
  if (nrow(curve) == 0) abort("argument", "The curve has no rows to plot.")
  absent <- Filter(function(name) all(is.na(curve[[name]])), measures)
  if (length(absent) > 0) abort("unsupported", "This curve has no {.field {absent}} to plot.")
  settings <- vctrs::vec_slice(record$settings, record$rows)
  notes <- vctrs::vec_slice(record$notes, record$rows)
  roles <- assign_roles(settings, measures)
  places <- place_rows(settings, roles, "risk")
  points <- lapply(measures, function(measure) {
    cbind(place_rows(settings, roles, measure), simulated_points(curve, record, measure))
  })
  thresholds <- notes[[paste0("threshold_", roles$axis)]] %||% NA_real_
  inside <- is.numeric(places$x) && !all(is.na(thresholds))
  if (inside) thresholds[which(thresholds < min(places$x) | thresholds > max(places$x))] <- NA
  list(
    axis = roles$axis, colour_title = roles$colour, excess = all(notes$excess),
    points = do.call(rbind, points), theory = theory_points(record, settings, roles, measures),
    nulls = reference_values(data.frame(y = notes$null), places),
    thresholds = reference_values(data.frame(x = if (inside) thresholds else NA_real_), places)
  )
}

assign_roles <- function(settings, measures) {
  axis <- main_axis(settings)
  others <- setdiff(names(Filter(function(v) vctrs::vec_unique_count(v) > 1, settings)), axis)
  colour <- if (length(measures) == 1 && length(others) > 0) others[1]
  list(
    axis = axis, colour = colour, facets = setdiff(others, colour), measures = measures,
    values = lapply(settings, unique)
  )
}

# Where rows of settings go in the plot.
place_rows <- function(settings, roles, measure) {
  labels <- function(name) {
    values <- roles$values[[name]]
    factor(vctrs::vec_match(settings[[name]], values), seq_along(values), value_labels(values))
  }
  named <- function(name) `levels<-`(labels(name), paste(name, "=", levels(labels(name))))
  titles <- c(risk = "Risk", bias = "Squared bias", variance = "Variance")[roles$measures]
  x <- settings[[roles$axis]]
  data.frame(
    x = if (is.numeric(x) && all(is.finite(roles$values[[roles$axis]]))) x else labels(roles$axis),
    measure = measure,
    colour = if (is.null(roles$colour)) factor(measure, roles$measures, titles) else labels(roles$colour),
    facet = if (length(roles$facets) > 0) interaction(lapply(roles$facets, named), sep = ", ") else factor("")
  )
}

value_labels <- function(values) {
  label <- function(v) if (is.atomic(v) && length(v) == 1) format(v, digits = 4) else format(v)[1]
  make.unique(names(values) %||% vapply(values, label, "", USE.NAMES = FALSE), " #")
}

simulated_points <- function(curve, record, measure) {
  draws <- split(record$draws[[measure]], factor(record$draws$setting, seq_len(nrow(record$notes))))
  draws <- draws[record$rows]
  heavy <- record$notes$heavy[record$rows] & measure != "bias"
  band <- vapply(draws, stats::quantile, numeric(3), c(0.1, 0.5, 0.9), na.rm = TRUE)
  margin <- vapply(draws, function(v) 2 * stats::sd(v, na.rm = TRUE) / sqrt(sum(!is.na(v))), 1)
  mean <- curve[[measure]]
  counts <- unique(lengths(draws))
  of <- if (length(counts) == 1) cli::pluralize(" of {counts} replicate{?s}")
  data.frame(
    y = ifelse(heavy, band[2, ], mean), heavy = heavy,
    low = ifelse(heavy, band[1, ], mean - margin), high = ifelse(heavy, band[3, ], mean + margin),
    statistic = factor(heavy, c(FALSE, TRUE), c(paste0("Mean", of), "Median, with 10-90% band")),
    has_theory = !is.na(curve$theory %||% NA), row.names = NULL
  )
}

theory_points <- function(record, settings, roles, measures) {
  theory <- record$theory
  if (is.null(theory)) {
    return(NULL)
  }
  others <- setdiff(names(settings), roles$axis)
  x <- theory$settings[[roles$axis]]
  shown <- settings[[roles$axis]]
  keep <- !is.na(theory$values$risk) & vctrs::vec_in(theory$settings[others], settings[others]) &
    if (is.numeric(x)) x >= min(shown) & x <= max(shown) else vctrs::vec_in(x, shown)
  if (!any(keep)) {
    return(NULL)
  }
  kind <- c(exact = "Exact theory", asymptotic = "Asymptotic theory")[theory$values$kind[keep]]
  do.call(rbind, lapply(measures, function(measure) {
    places <- place_rows(vctrs::vec_slice(theory$settings, keep), roles, measure)
    cbind(places, y = theory$values[[measure]][keep], kind = unname(kind))
  }))
}

# A reference line is drawn for each group in which it stays put along the axis. It keeps its
# `colour` only if the groups of a facet differ.
reference_values <- function(values, places) {
  table <- vctrs::vec_unique(cbind(values, places[c("colour", "facet")]))
  steady <- !vctrs::vec_duplicate_detect(table[c("colour", "facet")])
  table <- table[steady & !is.na(table[[1]]), ]
  shared <- vctrs::vec_unique(table[c(names(values), "facet")])
  if (anyDuplicated(shared$facet) > 0) table else shared
}
