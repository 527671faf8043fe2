# Replicates of any learner, by fitting and predicting.
#
# The risk is measured on test rows drawn afresh for each replicate, so that its standard error
# covers their randomness too. Bias and variance need the same rows in every replicate, so a second,
# shared set decides how the risk divides between them.
run_learner <- function(sweep, plan, key, ids, job) {
  shape <- c(length(sweep$case), length(ids))
  measures <- rlang::rep_named(c("risk", "train", "norm", "error"), list(array(NA_real_, shape)))
  failures <- array(NA_character_, shape)
  errors <- array(list(), shape)
  unexplained <- numeric(shape[1])
  path <- intersect(names(plan$path), names(sweep$varied))
  # An infinite size is another estimator, unless it only lifts a limit; it gets a fit of its own.
  apart <- Reduce(`|`, lapply(sweep$varied[intersect(path, plan$apart)], is.infinite), FALSE)
  others <- sweep$varied[setdiff(names(sweep$varied), path)]
  fits <- group_rows(vctrs::vec_cbind(others, .case = sweep$case, .apart = apart))
  done <- 0
  for (case_fits in split(fits, vapply(fits, function(rows) sweep$case[rows[1]], 1L))) {
    case <- sweep$case[case_fits[[1]][1]]
    draw <- sampler(sweep$problem, sweep$cases[[case]])
    shared <- shared_sample(sweep, draw, key)
    fixed <- fixed_arguments(sweep, case)
    for (k in seq_along(ids)) {
      data <- draw(key, ids[k], sweep$options$test_size)
      for (rows in case_fits) {
        seed_user_code(key, ids[k], "learner")
        varied <- vctrs::vec_slice(sweep$varied, rows)
        result <- attempt(
          sweep$learner,
          try_learner(sweep$learner, data, shared, fixed, varied, plan$path[path])
        )
        if (is.character(result)) {
          failures[rows, k] <- result
        } else {
          for (name in names(measures)) {
            measures[[name]][rows, k] <- result[[name]]
          }
          if (!is.null(shared)) errors[rows, k] <- result$errors
        }
        unexplained[rows] <- data$unexplained
        done <- done + length(rows)
        job$report(done / shape[1])
      }
    }
  }
  list(
    measures = measures,
    failures = failures,
    errors = errors,
    unexplained = unexplained,
    excess = !is.null(data$test$mean)
  )
}

shared_sample <- function(sweep, draw, key) {
  if (inherits(sweep$problem, "interpolearn_problem_data")) {
    return(NULL)
  }
  sample <- draw(key, 0, ceiling(sweep$options$test_size / 2))$test
  if (!is.null(sample$mean)) sample
}

# The value of `code`, or the message of its error. A time limit is no failure of the learner, and
# nor is a wrong argument to one of ours: those stop the run.
attempt <- function(learner, code) {
  tryCatch(code, error = function(error) {
    limits <- gettext(c("reached elapsed time limit", "reached CPU time limit"), domain = "R")
    text <- cli::ansi_strip(conditionMessage(error))
    wrong_call <- inherits(learner, "interpolearn_learner") &&
      inherits(error, "interpolearn_error_argument")
    if (wrong_call || any(vapply(limits, grepl, NA, text, fixed = TRUE))) {
      stop(error)
    }
    paste(text, collapse = " ")
  })
}

# One fit, measured at each row of `varied`; the rows differ only in the arguments of the `path`.
try_learner <- function(learner, data, shared, fixed, varied, path) {
  places <- as.list(varied[names(path)])
  arguments <- c(fixed, row_of(varied, 1))
  for (name in names(path)) {
    arguments[name] <- list(path[[name]](places[[name]]))
  }
  # By name, so that a learner which records its call does not copy the data into it.
  call <- as.call(c(quote(learner), quote(x), quote(y), lapply(arguments, quote_language)))
  fit <- eval(call, list(learner = learner, x = data$train$x, y = data$train$y), globalenv())

  # One call predicts all the samples, since reading a fit along its path has a cost of its own.
  samples <- Filter(Negate(is.null), list(test = data$test, train = data$train, shared = shared))
  xs <- unname(lapply(samples, `[[`, "x"))
  all_scores <- learner_scores(fit, do.call(rbind, xs), data$train$y, places)
  sample_of_row <- rep(names(samples), vapply(xs, nrow, 1L))
  scores_on <- function(name) {
    lapply(all_scores, function(s) s[sample_of_row == name, , drop = FALSE])
  }
  loss <- function(scores, target) vapply(scores, function(s) sum((s - target)^2) / nrow(s), 1)
  scores <- scores_on("test")
  target <- sample_target(data$test)
  list(
    risk = data$unexplained + loss(scores, target),
    train = loss(scores_on("train"), outcome_matrix(data$train$y)),
    norm = do.call(fit_norm, c(list(fit), places)),
    error = if (is.factor(data$train$y)) {
      vapply(scores, error_rate, 1, target, data$train$y)
    } else {
      NA
    },
    errors = if (!is.null(shared)) {
      lapply(scores_on("shared"), function(s) c(s - sample_target(shared)) / sqrt(nrow(s)))
    }
  )
}

quote_language <- function(value) if (is.language(value)) call("quote", value) else value

# `target` holds indicators or probabilities. As in predict(), only a class seen in training can
# win.
error_rate <- function(scores, target, y) {
  best <- best_class(scores, which(tabulate(y, nlevels(y)) > 0))
  1 - mean(target[cbind(seq_along(best), best)])
}
