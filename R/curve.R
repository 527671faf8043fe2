# A curve is a plain data frame of summaries. Its "record" attribute holds the rest, keyed by the
# swept columns, so that it survives sorting and subsetting:
# * settings: the swept columns, and whether they are `ordered` along one axis;
# * notes: for each setting, what its plot needs;
# * draws: every replicate, with the row of its `setting`;
# * theory: the formula on a finer grid;
# * label: the learner's name.

new_curve <- function(sweep, plan, tally, label, ordered) {
  draws <- tally_draws(tally)
  report_failures(draws$failure)
  notes <- plan$notes %||% data.frame(heavy = logical(length(sweep$case)))
  notes$heavy <- notes$heavy & !(plan$quiet %||% FALSE)
  notes$null <- vapply(sweep$cases, null_risk, 1, problem = sweep$problem)[sweep$case]
  notes$excess <- tally$excess %||% !is.null(draws$bias)
  theory <- if (!is.null(plan$theory)) plan$theory(sweep)
  long <- data.frame(setting = c(row(draws$risk)), replicate = c(col(draws$risk)), lapply(draws, c))
  record <- list(
    format = format_version,
    settings = sweep$settings,
    ordered = ordered,
    notes = notes,
    draws = long,
    theory = if (!all(is.na(theory$risk))) refined_theory(sweep, plan, theory, ordered),
    label = label
  )
  summaries <- summarise_draws(draws, tally, notes$heavy, theory$risk %||% NA_real_)
  as_curve(vctrs::vec_cbind(sweep$settings, summaries), record)
}

summarise_draws <- function(draws, tally, heavy, theory) {
  counts <- rowSums(!is.na(draws$risk))
  mean_of <- function(name) {
    if (is.null(draws[[name]])) {
      NA_real_
    } else {
      ifelse(counts > 0, rowMeans(draws[[name]], na.rm = TRUE), NA_real_)
    }
  }
  risk <- mean_of("risk")
  exact <- !is.null(draws$bias)
  bias <- if (exact) mean_of("bias") else tally_bias(tally, risk, counts)
  spread <- sqrt(rowSums((draws$risk - risk)^2, na.rm = TRUE) / pmax(counts - 1, 1))
  summaries <- data.frame(
    risk = risk,
    se = ifelse(heavy | counts < 2, NA_real_, spread / sqrt(counts)),
    median = apply(draws$risk, 1, stats::median, na.rm = TRUE),
    bias = bias,
    variance = if (exact) mean_of("variance") else risk - bias,
    train = mean_of("train"),
    norm = mean_of("norm"),
    theory = theory
  )
  if (!is.null(draws$error)) {
    summaries$error <- mean_of("error")
  }
  if (!is.null(draws$failure)) {
    summaries$failed <- as.integer(ncol(draws$risk) - counts)
  }
  summaries
}

as_curve <- function(table, record) {
  structure(table, record = record, class = c("interpolearn_curve", "data.frame"))
}

# The swept argument that goes on the horizontal axis: the numeric one with the most values.
main_axis <- function(settings) {
  counts <- vapply(settings, function(v) vctrs::vec_unique_count(v) * (1 + 1e6 * is.numeric(v)), 1)
  names(settings)[which.max(counts)]
}

# A line through the swept points alone would cut across the peak.
refined_theory <- function(sweep, plan, theory, ordered) {
  settings <- sweep$settings
  axis <- main_axis(settings)
  values <- settings[[axis]]
  if (ordered || axis %in% plan$coarse || !is.numeric(values) || !any(is.finite(values))) {
    return(list(settings = settings, values = theory))
  }
  values <- values[is.finite(values)]
  fine <- values <- sort(unique(values))
  if (length(values) > 1) {
    fine <- stats::approx(values, n = 1 + (length(values) - 1) * max(1, 300 %/% length(values)))$y
    if (axis %in% count_arguments) {
      fine <- c(round(fine), plan$notes[[paste0("threshold_", axis)]])
    }
    fine <- unique(c(values, fine[fine > min(values) & fine < max(values)]))
  }
  if (length(fine) > length(values)) {
    fine <- union(fine, settings[[axis]])
    others <- vctrs::vec_unique(settings[names(settings) != axis])
    settings <- vctrs::vec_rep_each(others, length(fine))
    settings[[axis]] <- rep(fine, nrow(others))
    theory <- plan$theory(resweep(sweep, settings))
  }
  list(settings = settings, values = theory)
}

count_arguments <- c("n", "p", "d", "width", "iteration")

# The curve's record, and the place in it of each of the curve's rows.
read_curve <- function(curve) {
  record <- attr(curve, "record")
  if (!inherits(curve, "interpolearn_curve") || !is.list(record)) {
    abort("argument", "{.arg curve} must come from {.fn risk_curve}, not {describe_value(curve)}.")
  }
  check_format(record$format, "curve")
  lost <- setdiff(names(record$settings), names(curve))
  if (length(lost) > 0) {
    abort("argument", "The curve has lost its swept column{?s} {.field {lost}}.")
  }
  record$rows <- vctrs::vec_match(plain_table(curve)[names(record$settings)], record$settings)
  if (anyNA(record$rows)) {
    abort("argument", "The swept columns of the curve have been changed.")
  }
  record
}

plain_table <- function(curve) vctrs::new_data_frame(c(curve), n = nrow(curve))

#' @export
`[.interpolearn_curve` <- function(x, ...) {
  part <- NextMethod()
  if (is.data.frame(part)) {
    attr(part, "record") <- attr(x, "record")
  }
  part
}

#' Every replicate of a curve
#'
#' @param curve A curve from [risk_curve()], or some of its rows.
#' @return A data frame with a row for each setting and replicate: the swept columns, `replicate`,
#'   `risk`, and whichever of `bias`, `variance`, `train`, `norm` and `error` were measured. If
#'   any fit failed, `failure` has its message.
#' @examples
#' curve <- risk_curve(problem_linear(n = 20), over = list(p = c(10, 20, 40)), reps = 3)
#' replicates(curve)
#' @export
replicates <- function(curve) {
  record <- read_curve(curve)
  draws <- vctrs::vec_slice(record$draws, record$draws$setting %in% record$rows)
  vctrs::vec_cbind(vctrs::vec_slice(record$settings, draws$setting), draws[-1])
}
