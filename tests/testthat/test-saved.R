# What users store: it opens in a new process and in every later release, and damage is an error.

test_that("a saved fit leaves its surroundings behind, and predicts identically in a new process", {
  data <- withr::with_seed(1, people())
  fit_inside <- function(entry, size) {
    ballast <- numeric(size)
    bend <- function(v) exp(v / 2)
    formula <- if ("numbers" %in% entry$traits) y ~ bend(a) + b + g else I(y > 0) ~ bend(a) + b + g
    withr::with_seed(1, entry$fit(formula, data))
  }
  fits <- lapply(estimators, fit_inside, 1e6)
  expect_lt(length(serialize(fits, NULL)), 2e6)
  again <- in_new_process(
    function(fits, data) {
      library(interpolearn)
      lapply(fits, predict, data, type = "score")
    },
    fits,
    data
  )
  expect_identical(again, lapply(fits, scores, data))
})

# The files were written by tools/fixtures.R, and must never be written again.
test_that("fits of format 1 give the results that they gave then", {
  seen <- character()
  for (stored in lapply(dir(test_path("format-1"), "^fits", full.names = TRUE), readRDS)) {
    for (name in names(stored$fits)) {
      fit <- stored$fits[[name]]
      expect_equal(scores(fit, stored$newdata), stored$scores[[name]], label = name)
      expect_equal(glance(fit)$train, stored$train[[name]], label = name)
      expect_equal(class(update(fit)), class(fit), label = name)
      expect_draws(autoplot(fit))
      expect_refusal(predict(replace(fit, "format", 99L), stored$newdata), "fit", "newer")
      seen <- c(seen, fit$origin$estimator)
    }
  }
  expect_setequal(seen, c(estimator_names(), "add_spikes"))
})

test_that("a curve and a checkpoint of format 1 open whole", {
  curves <- readRDS(test_path("format-1", "curves.rds"))
  for (curve in curves) {
    expect_close(tapply(replicates(curve)$risk, replicates(curve)[[1]], mean), curve$risk)
    expect_draws(autoplot(curve))
  }
  folder <- withr::local_tempdir()
  file.copy(test_path("format-1", "checkpoint"), folder, recursive = TRUE)
  resume <- function(reps) {
    suppressMessages(risk_curve(
      problem_regression(10),
      fit_knn,
      list(k = 1:3),
      reps = reps,
      test_size = 20,
      checkpoint = file.path(folder, "checkpoint")
    ))
  }
  # A batch that was computed again would be written again.
  files <- dir(file.path(folder, "checkpoint"), full.names = TRUE)
  Sys.setFileTime(files, "2020-01-01")
  expect_equal(resume(3), curves$resumable)
  expect_true(all(file.mtime(files) < "2021-01-01"))
  expect_equal(replicates(resume(4))[1:9, ], replicates(curves$resumable))
})

test_that("damage to any part of a fit gives an error or an answer, and no crash", {
  stored <- readRDS(test_path("format-1", "fits.rds"))
  rounds <- as.integer(Sys.getenv("INTERPOLEARN_DAMAGE_ROUNDS", 10))
  outcomes <- in_new_process(
    function(stored, rounds, damage) {
      library(interpolearn)
      options(cli.progress_show_after = Inf, interpolearn.max_memory = 1e9)
      uses <- alist(
        predict(fit, stored$newdata),
        smoother_weights(fit),
        summary(fit),
        tidy(fit),
        loo_residuals(fit)
      )
      unlist(lapply(stored$fits, function(fit) {
        lapply(seq_len(rounds), function(seed) {
          set.seed(seed)
          damaged <- list(fit = damage(fit))
          vapply(uses, FUN.VALUE = "", function(use) {
            setTimeLimit(elapsed = 20, transient = TRUE)
            result <- tryCatch(suppressWarnings(eval(use, damaged)), error = identity)
            if (!inherits(result, "error")) {
              "answered"
            } else if (grepl("time limit", result$message[1])) {
              "hung"
            } else {
              "refused"
            }
          })
        })
      }))
    },
    stored,
    rounds,
    damage_at_random
  )
  expect_setequal(outcomes, c("answered", "refused"))
})
