# What the batches of a run add up to. Errors at the shared points are summed in the order of the
# replicates, so the result does not depend on how they were batched, and are then let go.

new_tally <- function(settings) {
  list(
    done = 0L,
    batches = list(),
    sums = rep(list(0), settings),
    squares = numeric(settings),
    unexplained = 0,
    excess = NULL
  )
}

# Adds the replicates of `batch` that do not pass `reps`.
add_batch <- function(tally, batch, reps) {
  kept <- which(batch$ids <= reps)
  for (place in which(lengths(batch$errors) > 0 & col(batch$measures$risk) <= length(kept))) {
    setting <- (place - 1) %% length(tally$squares) + 1
    tally$sums[[setting]] <- tally$sums[[setting]] + batch$errors[[place]]
    tally$squares[setting] <- tally$squares[setting] + sum(batch$errors[[place]]^2)
  }
  tables <- c(batch$measures, if (!is.null(batch$failures)) list(failure = batch$failures))
  tally$batches <- c(
    tally$batches,
    list(lapply(tables, function(table) table[, kept, drop = FALSE]))
  )
  tally$done <- tally$done + length(kept)
  tally$unexplained <- batch$unexplained %||% 0
  tally$excess <- batch$excess
  tally
}

# For each measure that was taken, and for the failures if any, a matrix of settings by replicates.
tally_draws <- function(tally) {
  names <- rlang::set_names(names(tally$batches[[1]]))
  draws <- lapply(names, function(name) do.call(cbind, lapply(tally$batches, `[[`, name)))
  draws[names == "risk" | !vapply(draws, function(table) all(is.na(table)), NA)]
}

# The squared bias for each setting: the share of the error that replicates have in common, by the
# mean product of the errors of two different replicates.
tally_bias <- function(tally, risk, counts) {
  products <- vapply(tally$sums, function(sum) sum(sum^2), 1) - tally$squares
  share <- times(tally$squares > 0, pmin(pmax(products / (counts - 1) / tally$squares, 0), 1))
  ifelse(
    counts > 1 & isTRUE(tally$excess),
    tally$unexplained + share * (risk - tally$unexplained),
    NA_real_
  )
}

report_failures <- function(failures) {
  messages <- failures[!is.na(failures)]
  if (length(messages) == 0) {
    return(invisible())
  }
  counts <- utils::head(sort(table(messages), decreasing = TRUE), 3)
  details <- sprintf("{counts[[%d]]} time{?s}: {names(counts)[%1$d]}", seq_along(counts))
  names(details) <- rep("x", length(details))
  if (length(messages) == length(failures)) {
    abort("learner", c("The learner failed every time.", details))
  }
  cli::cli_warn(
    class = "interpolearn_warning_learner",
    c(
      "The learner failed in {length(messages)} of {length(failures)} fits, which are left out of the means.",
      details,
      i = "See the column {.field failed}, and {.fn replicates} for each message."
    )
  )
}
