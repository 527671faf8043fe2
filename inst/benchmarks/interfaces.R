# Measures interpolearn by itself: each estimator through each interface, its use of two threads and
# of memory, the theory functions, and how soon an interrupt takes effect. It needs Linux and
# parsnip.
#
#   Rscript inst/benchmarks/interfaces.R
#
# Run it from the root of a checkout. It writes interfaces.csv, which the performance vignette
# shows.
library(interpolearn)
options(interpolearn.threads = 2, cli.progress_show_after = Inf)
here <- file.path("inst", "benchmarks")
source(file.path(here, "long-operations.R"))

# The median of at least three runs and `least` seconds, after one to warm up.
milliseconds <- function(code, least = 0.1) {
  run <- rlang::as_function(rlang::enquo(code))
  run()
  seconds <- numeric()
  while (length(seconds) < 3 || sum(seconds) < least) {
    started <- unclass(Sys.time())
    run()
    seconds <- c(seconds, unclass(Sys.time()) - started)
  }
  1000 * stats::median(seconds)
}

# An estimator, its parsnip model, the rows and settings of its large case, the settings that it
# `needs`, and those that make it `small`, where its defaults fix the work whatever the data.
case <- function(
  estimator,
  model,
  rows,
  ...,
  needs = list(),
  small = needs,
  columns = 20,
  classes = FALSE
) {
  list(
    estimator = estimator,
    model = model,
    rows = rows,
    columns = columns,
    classes = classes,
    settings = list(...),
    needs = needs,
    small = small
  )
}
cases <- list(
  case("fit_linear", parsnip::linear_reg(), 2000, columns = 4000),
  case("fit_descent", NULL, 2e5, loss = "huber", iterations = 100, small = list(iterations = 100)),
  case(
    "fit_max_margin",
    parsnip::svm_linear("classification", cost = 1),
    2e5,
    cost = 1,
    needs = list(cost = 1),
    classes = TRUE
  ),
  case("fit_single_index", NULL, 2e5, link = "leaky_relu"),
  case("fit_features", NULL, 2000, width = 4000, needs = list(width = 100)),
  case("fit_kernel", kernel_reg(), 3500),
  case("fit_gp", NULL, 3500, noise = 0.1),
  case(
    "fit_network",
    parsnip::mlp("regression", hidden_units = 32, epochs = 100),
    2e4,
    width = 32,
    iterations = 100,
    small = list(width = 16, iterations = 20)
  ),
  case("fit_knn", parsnip::nearest_neighbor("regression", neighbors = 5), 1e6, k = 5, columns = 5),
  case("fit_nadaraya_watson", NULL, 1e5),
  case(
    "fit_forest",
    parsnip::rand_forest("regression", trees = 20),
    3e4,
    trees = 20,
    small = list(trees = 20)
  ),
  case(
    "fit_boost",
    parsnip::boost_tree("regression", trees = 20),
    1e5,
    rounds = 20,
    small = list(rounds = 20)
  )
)

draw <- function(case, n, p = case$columns) {
  x <- matrix(rnorm(n * p), n, dimnames = list(NULL, paste0("x", seq_len(p))))
  y <- x[, 1] + rnorm(n)
  list(x = x, y = if (case$classes) factor(y > 0) else y, z = utils::head(x, 2000) / 2)
}
fitter <- function(case, settings = case$settings) {
  call <- rlang::call2(case$estimator, quote(x), quote(y), !!!settings, quote(...))
  rlang::new_function(formals(function(x, y, ...) NULL), call)
}
fit_and_predict <- function(case, data, threads = 2) {
  fit <- fitter(case)(data$x, data$y, threads = threads)
  predict(fit, data$z, threads = threads)
}

# One thread and two take turns, since the machine's pace drifts.
speed_up <- function(case, data) {
  seconds <- function(threads) system.time(fit_and_predict(case, data, threads))[["elapsed"]]
  stats::median(replicate(7, seconds(1) / seconds(2)))
}

# What the resident size of a fresh process gains at its peak.
peak_megabytes <- function(case, n) {
  callr::r(args = list(case[c("estimator", "settings")], draw(case, n)), function(case, data) {
    library(interpolearn)
    status <- function(field) {
      as.double(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE)))
    }
    gc()
    writeLines("5", "/proc/self/clear_refs")
    before <- status("VmRSS")
    fit <- do.call(case$estimator, c(list(data$x, data$y), case$settings, threads = 2))
    predict(fit, data$z, threads = 2)
    (status("VmHWM") - before) / 1000
  })
}

survey <- function(case) {
  fit <- fitter(case)
  small <- fitter(case, case$small)
  usual <- fitter(case, case$needs)
  tiny <- draw(case, 20, 5)
  large <- draw(case, case$rows)
  half <- c(lapply(large[c("x", "y")], utils::head, case$rows / 2), large["z"])
  frame <- data.frame(large$x, y = large$y)
  fitted <- fit(large$x, large$y)
  model <- if (!is.null(case$model)) parsnip::set_engine(case$model, "interpolearn")
  problem <- problem_data(large$x, large$y)
  learner <- get(case$estimator)
  both <- milliseconds(fit_and_predict(case, large))
  values <- c(
    rows = case$rows,
    columns = case$columns,
    tiny = milliseconds(predict(small(tiny$x, tiny$y), tiny$x), 1),
    tiny_default = milliseconds(predict(usual(tiny$x, tiny$y), tiny$x), 1),
    matrix = milliseconds(fit(large$x, large$y)),
    frame = milliseconds(fit(frame[-ncol(frame)], large$y)),
    formula = milliseconds(fit(y ~ ., frame)),
    parsnip = if (!is.null(model)) {
      milliseconds(parsnip::fit_xy(model, frame[-ncol(frame)], large$y))
    },
    curve = milliseconds(rlang::inject(risk_curve(
      problem,
      learner,
      list(n = 0.9 * case$rows),
      !!!case$settings,
      reps = 2
    ))) /
      2,
    one_row = milliseconds(predict(fitted, large$x[1, , drop = FALSE] / 2)),
    both = both,
    speed_up = speed_up(case, large),
    time_growth = both / milliseconds(fit_and_predict(case, half)),
    megabytes = peak_megabytes(case, case$rows),
    half_megabytes = peak_megabytes(case, case$rows / 2)
  )
  data.frame(what = case$estimator, measure = names(values), value = values)
}

grid <- seq(0.01, 4, length.out = 1000)
theory <- alist(
  risk_asymptotic(grid, lambda = 0.1),
  risk_early_stopping(2, grid),
  risk_wishart(500, 1:1000),
  risk_weak_features(500, 1:1000, 1 / 1:1000),
  risk_spectrum(1:1000, 1 / 1:10000),
  risk_random_features(grid, 2, lambda = 0.01),
  risk_centered_forest(2:1001, 5),
  effective_ranks(1 / 1:1e5),
  dmp(grid, 0.5),
  pmp(grid, 0.5),
  qmp(grid / 4, 0.5),
  rmp(1000, 0.5),
  stieltjes_mp(-grid, 0.5),
  prob_empty_cell(2:1001),
  prob_all_cells_empty(2:1001, 5),
  kerf_overlap(5, 20),
  volume_breiman(2:1001, 5),
  volume_adaptive_bound(2:1001, 5)
)

set.seed(1)
rows <- do.call(rbind, lapply(cases, survey))
times <- vapply(theory, function(call) milliseconds(eval(call)), 0)
session <- session_for_operations(file.path(here, "long-operations.R"))
stops <- vapply(names(long_operations), seconds_to_stop, 0, session = session)
session$close()
rows <- rbind(
  rows,
  data.frame(what = vapply(theory, deparse1, ""), measure = "theory", value = times),
  data.frame(what = names(stops), measure = "interrupt", value = stops)
)
rows$value <- signif(rows$value, 3)
utils::write.csv(rows, file.path(here, "interfaces.csv"), row.names = FALSE)
