# The tables that the plot of a curve draws. Each has `x` or `y`, and a `facet`.

measure_titles <- c(
  risk = "Risk",
  bias = "Squared bias",
  variance = "Variance",
  train = "Training loss",
  norm = "Norm",
  error = "Test error rate"
)

# Several `measures` share a panel as colours if they are `together`, and get a panel each
# otherwise.
curve_layers <- function(curve, measures, together) {
  record <- read_curve(curve)
  absent <- Filter(function(name) all(is.na(curve[[name]])), measures)
  if (length(absent) > 0) {
    abort("unsupported", "This curve has no {.field {absent}} to plot.")
  }
  settings <- vctrs::vec_slice(record$settings, record$rows)
  notes <- vctrs::vec_slice(record$notes, record$rows)
  titles <- measure_titles
  titles[["risk"]] <- if (all(notes$excess)) "Excess risk" else "Test squared loss"
  roles <- assign_roles(settings, record$ordered, titles[measures], together)
  each_measure <- function(table) do.call(rbind, lapply(measures, table))
  points <- each_measure(function(measure) {
    cbind(place_rows(settings, roles, measure), simulated_points(curve, record, measure))
  })
  thresholds <- (if (is.numeric(points$x)) notes[[paste0("threshold_", roles$axis)]]) %||% NA_real_
  if (is.numeric(points$x)) {
    thresholds[which(thresholds < min(points$x) | thresholds > max(points$x))] <- NA
  }
  shown <- if (together) "risk" else measures
  list(
    roles = roles,
    excess = all(notes$excess),
    points = points[!is.na(points$y), ],
    theory = each_measure(function(measure) theory_points(record, settings, roles, measure)),
    nulls = if ("risk" %in% measures) {
      reference_values(
        data.frame(y = replace(notes$null, notes$null == 0, NA)),
        place_rows(settings, roles, "risk")
      )
    },
    limits = do.call(
      rbind,
      lapply(shown, function(measure) limit_values(record, settings, roles, measure))
    ),
    thresholds = do.call(
      rbind,
      lapply(shown, function(measure) {
        reference_values(data.frame(x = thresholds), place_rows(settings, roles, measure))
      })
    )
  )
}

assign_roles <- function(settings, ordered, titles, together) {
  axis <- if (ordered) setdiff(names(settings), "learner") else main_axis(settings)
  others <- setdiff(names(Filter(function(v) vctrs::vec_unique_count(v) > 1, settings)), axis)
  # Arguments that only some of the combined learners have belong in their labels.
  partial <- Filter(function(name) any(vctrs::vec_detect_missing(settings[[name]])), others)
  colour <- if (!together) union(utils::head(others, 1), partial)
  list(
    axis = axis,
    colour = colour,
    facets = setdiff(others, colour),
    titles = titles,
    together = together,
    settings = settings
  )
}

# Where rows of settings go in the plot.
place_rows <- function(settings, roles, measure) {
  labels <- function(names, ...) label_rows(settings[names], roles$settings[names], ...)
  title <- factor(rep(roles$titles[[measure]], nrow(settings)), roles$titles)
  facets <- c(
    if (length(roles$facets) > 0) list(labels(roles$facets, named = roles$facets)),
    if (!roles$together && length(roles$titles) > 1) list(title)
  )
  along <- roles$settings[[roles$axis[1]]]
  continuous <- length(roles$axis) == 1 && is.numeric(along) && all(is.finite(along))
  data.frame(
    x = if (continuous) settings[[roles$axis]] else labels(roles$axis, sep = " / "),
    measure = measure,
    colour = if (length(roles$colour) > 0) {
      labels(roles$colour, named = roles$colour[-1])
    } else if (roles$together) {
      title
    } else {
      factor("")
    },
    facet = if (length(facets) > 0) {
      interaction(facets, sep = ", ", lex.order = TRUE)
    } else {
      factor("")
    }
  )
}

# A factor for the rows of `table`, with a level for each distinct row of `all`.
label_rows <- function(table, all, named = character(), sep = ", ") {
  distinct <- vctrs::vec_unique(all)
  words <- vapply(names(distinct), FUN.VALUE = character(nrow(distinct)), function(name) {
    values <- distinct[[name]]
    text <- ifelse(
      nzchar(rlang::names2(values)),
      rlang::names2(values),
      vapply(values, value_label, "")
    )
    if (name %in% setdiff(named, "learner")) {
      text <- paste(name, "=", text)
    }
    replace(text, vctrs::vec_detect_missing(values), NA)
  })
  levels <- apply(matrix(words, nrow(distinct)), 1, function(row) {
    paste(row[!is.na(row)], collapse = sep)
  })
  factor(vctrs::vec_match(table, distinct), seq_along(levels), make.unique(levels, " #"))
}

value_label <- function(value) {
  if (inherits(value, "interpolearn_labelled") || (is.atomic(value) && length(value) == 1)) {
    format(value, digits = 4)
  } else if (is.function(value)) {
    "a function"
  } else {
    describe_value(value)
  }
}

simulated_points <- function(curve, record, measure) {
  values <- record$draws[[measure]] %||% rep(NA_real_, nrow(record$draws))
  draws <- split(values, factor(record$draws$setting, seq_len(nrow(record$notes))))[record$rows]
  band <- vapply(draws, stats::quantile, numeric(3), c(0.1, 0.5, 0.9), na.rm = TRUE)
  heavy <- record$notes$heavy[record$rows] &
    measure %in% c("risk", "variance", "norm") &
    !is.na(band[2, ])
  margin <- vapply(draws, function(v) 2 * stats::sd(v, na.rm = TRUE) / sqrt(sum(!is.na(v))), 1)
  mean <- curve[[measure]]
  counts <- unique(lengths(draws))
  of <- if (length(counts) == 1 && is.null(curve[["failed"]])) {
    cli::pluralize(" of {counts} replicate{?s}")
  }
  data.frame(
    y = ifelse(heavy, band[2, ], mean),
    heavy = heavy,
    low = ifelse(heavy, band[1, ], mean - margin),
    high = ifelse(heavy, band[3, ], mean + margin),
    statistic = factor(heavy, c(FALSE, TRUE), c(paste0("Mean", of), "Median, with 10-90% band")),
    has_theory = !is.na(curve[["theory"]] %||% NA) & !is.null(record$theory$values[[measure]]),
    row.names = NULL
  )
}

theory_points <- function(record, settings, roles, measure) {
  theory <- record$theory
  y <- theory$values[[measure]]
  if (is.null(y)) {
    return(NULL)
  }
  others <- setdiff(names(settings), roles$axis)
  places <- place_rows(theory$settings, roles, measure)
  keep <- !is.na(y) & !is.na(places$x) & vctrs::vec_in(theory$settings[others], settings[others])
  if (is.numeric(places$x)) {
    keep <- keep & places$x >= min(settings[[roles$axis]]) & places$x <= max(settings[[roles$axis]])
  }
  kind <- c(exact = "Exact theory", asymptotic = "Asymptotic theory")[theory$values$kind]
  cbind(places, y = y, kind = unname(kind))[keep, ]
}

# A reference line is drawn for each group in which it stays put along the axis. Its `colour` is NA
# unless the groups of a facet differ.
reference_values <- function(values, places) {
  table <- vctrs::vec_unique(cbind(signif(values, 10), places[c("colour", "facet")]))
  steady <- !vctrs::vec_duplicate_detect(table[c("colour", "facet")])
  table <- table[steady & !is.na(table[[1]]), ]
  shared <- vctrs::vec_unique(replace(
    table,
    "colour",
    list(table$colour[NA_integer_ + seq_len(nrow(table))])
  ))
  if (anyDuplicated(shared$facet) > 0) table else shared
}

# The means at an infinite value of the axis, where the record has them and the curve does not.
limit_values <- function(record, settings, roles, measure) {
  along <- record$settings[[roles$axis[1]]]
  if (length(roles$axis) > 1 || !is.numeric(along) || !all(is.finite(settings[[roles$axis]]))) {
    return(NULL)
  }
  others <- setdiff(names(settings), roles$axis)
  rows <- which(is.infinite(along) & vctrs::vec_in(record$settings[others], settings[others]))
  if (length(rows) == 0 || is.null(record$draws[[measure]])) {
    return(NULL)
  }
  y <- vapply(
    rows,
    function(row) mean(record$draws[[measure]][record$draws$setting == row], na.rm = TRUE),
    1
  )
  reference_values(
    data.frame(y = y),
    place_rows(vctrs::vec_slice(record$settings, rows), roles, measure)
  )
}
