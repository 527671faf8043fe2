# A curve is a plain data frame of summaries. Its "record" attribute holds the rest, keyed by the
# swept columns, so that it survives sorting and subsetting:
# * settings: the swept columns;
# * notes: for each setting, what its plot needs;
# * draws: every replicate, with the row of its `setting`;
# * theory: the formula on a finer grid.

new_curve <- function(sweep, plan, draws) {
  settings <- sweep$settings
  notes <- plan$notes
  notes$null <- vapply(sweep$cases, null_risk, 1, problem = sweep$problem)[sweep$case]
  notes$excess <- !inherits(sweep$problem, "interpolearn_problem_data")
  mean_of <- function(name) if (is.null(draws[[name]])) NA_real_ else rowMeans(draws[[name]])
  summaries <- data.frame(
    risk = mean_of("risk"), se = ifelse(notes$heavy, NA_real_, standard_errors(draws$risk)),
    median = apply(draws$risk, 1, stats::median), bias = mean_of("bias"),
    variance = mean_of("variance"), train = mean_of("train"), norm = mean_of("norm"),
    theory = if (is.null(plan$theory)) NA_real_ else plan$theory(sweep)$risk
  )
  if (!is.null(draws$error)) summaries$error <- mean_of("error")
  long <- data.frame(setting = c(row(draws$risk)), replicate = c(col(draws$risk)), lapply(draws, c))
  record <- list(
    format = format_version, settings = settings, notes = notes, draws = long,
    theory = if (!all(is.na(summaries$theory))) refined_theory(sweep, plan)
  )
  as_curve(vctrs::vec_cbind(settings, summaries), record)
}

as_curve <- function(table, record) {
  structure(table, record = record, class = c("interpolearn_curve", "data.frame"))
}

standard_errors <- function(values) apply(values, 1, stats::sd) / sqrt(ncol(values))

# The risk of ignoring the predictors.
null_risk <- function(problem, arguments) UseMethod("null_risk")

#' @export
null_risk.interpolearn_problem_linear <- function(problem, arguments) arguments$signal

#' @export
null_risk.interpolearn_problem_data <- function(problem, arguments) problem$variance

# The swept argument that goes on the horizontal axis: the numeric one with the most values.
main_axis <- function(settings) {
  counts <- vapply(settings, function(v) vctrs::vec_unique_count(v) * (1 + 1e6 * is.numeric(v)), 1)
  names(settings)[which.max(counts)]
}

# A line through the swept points alone would cut across the peak.
refined_theory <- function(sweep, plan) {
  settings <- sweep$settings
  axis <- main_axis(settings)
  values <- sort(unique(settings[[axis]]))
  if (is.numeric(values) && length(values) > 1 && all(is.finite(values))) {
    fine <- stats::approx(values, n = 1 + (length(values) - 1) * max(1, 400 %/% length(values)))$y
    if (axis %in% c("n", "p")) fine <- c(round(fine), plan$notes[[paste0("threshold_", axis)]])
    fine <- unique(c(values, fine[fine > min(values) & fine < max(values)]))
    others <- vctrs::vec_unique(settings[names(settings) != axis])
    settings <- vctrs::vec_rep_each(others, length(fine))
    settings[[axis]] <- rep(fine, nrow(others))
    sweep <- new_sweep(sweep$problem, settings, sweep$fixed)
  }
  list(settings = settings, values = plan$theory(sweep))
}

# The curve's record, and the place in it of each of the curve's rows.
read_curve <- function(curve) {
  record <- attr(curve, "record")
  if (!inherits(curve, "interpolearn_curve") || !is.list(record)) {
    abort("argument", "{.arg curve} must come from {.fn risk_curve}, not {describe_value(curve)}.")
  }
  check_format(record$format, "curve")
  lost <- setdiff(names(record$settings), names(curve))
  if (length(lost) > 0) abort("argument", "The curve has lost its swept column{?s} {.field {lost}}.")
  record$rows <- vctrs::vec_match(plain_table(curve)[names(record$settings)], record$settings)
  if (anyNA(record$rows)) abort("argument", "The swept columns of the curve have been changed.")
  record
}

plain_table <- function(curve) vctrs::new_data_frame(c(curve), n = nrow(curve))

#' @export
`[.interpolearn_curve` <- function(x, ...) {
  part <- NextMethod()
  if (is.data.frame(part)) attr(part, "record") <- attr(x, "record")
  part
}

#' Every replicate of a curve
#'
#' @param curve A curve from [risk_curve()], or some of its rows.
#' @return A data frame with a row for each setting and replicate: the swept columns, `replicate`,
#'   `risk`, and whichever of `bias`, `variance`, `train`, `norm` and `error` were measured.
#' @examples
#' curve <- risk_curve(problem_linear(n = 20), over = list(p = c(10, 20, 40)), reps = 3)
#' replicates(curve)
#' @export
replicates <- function(curve) {
  record <- read_curve(curve)
  draws <- vctrs::vec_slice(record$draws, record$draws$setting %in% record$rows)
  vctrs::vec_cbind(vctrs::vec_slice(record$settings, draws$setting), draws[-1])
}
