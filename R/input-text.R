# Stops if a text column holds numbers or dates that a reader failed to parse. Taken as
# categories they would give a model that runs and means nothing.
check_not_misread <- function(column, name) {
  texts <- if (is.factor(column)) used_levels(column) else unique(as.vector(column))
  texts <- texts[!is.na(texts)]
  level_per_row <- length(texts) > max(2, length(column) / 2)
  # A factor was made on purpose, unless it has about as many levels as rows.
  if (
    is.factor(column) && (!level_per_row || all(grepl("^ *-?[0-9]+ *$", texts, useBytes = TRUE)))
  ) {
    return(invisible())
  }
  values <- trimws(iconv(texts, to = "ASCII", sub = " "))
  counts <- tabulate(match(column, texts))
  number <- "^['(]?[-+]?[$ ]*[-+]?[.,]?[0-9][0-9.,' ]*([eE][-+]?[0-9]+)?"
  numeric <- grepl(paste0(number, "[ %$)-]*$"), values) |
    grepl("^[0-9]{1,4}[-/][0-9]{1,2}[-/][0-9]{1,4}([ T][0-9:.Z+-]+)?$", values)
  if (level_per_row) {
    numeric <- numeric | grepl(paste0(number, " ?[[:alpha:]/]{1,5}$"), values)
  }
  if (!any(numeric) || (mean(numeric) < 0.5 && sum(counts[numeric]) < sum(counts) / 2)) {
    return(invisible())
  }
  example <- c(texts[is.na(suppressWarnings(as.numeric(values)))], texts)[1]
  abort(
    "data",
    c(
      "Column {.val {name}} is text, but seems to hold numbers or dates, such as {.val {example}}.",
      i = "The likely cause is a decimal comma, a unit, or a word for missing values: see {.arg dec}
         and {.arg na.strings} in {.fn read.csv}, or convert the column.",
      i = "If these are categories, make it a factor whose levels repeat or are words."
    )
  )
}

# read.csv() keeps stray spaces, which would split one category in two.
check_spacing <- function(labels, name) {
  trimmed <- gsub("^[ \t]+|[ \t]+$", "", labels, useBytes = TRUE)
  twins <- labels[trimmed %in% trimmed[anyDuplicated(trimmed)]]
  if (length(twins) > 0) {
    abort(
      "data",
      c(
        "Column {.val {name}} has the labels {.val {twins}}, which differ only in their spaces.",
        i = "See {.arg strip.white} in {.fn read.csv}, or {.fn trimws}. If they are meant, make it a factor."
      )
    )
  }
}
