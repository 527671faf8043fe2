noisy_mean <- function(x, y, weight) {
  level <- weight * mean(y) + rnorm(1)
  function(x) rep(level, nrow(x))
}
environment(noisy_mean) <- globalenv()

small_run <- function(reps, ..., learner = noisy_mean, seed = 1, weights = c(0.5, 1)) {
  set.seed(seed)
  risk_curve(
    problem_regression(5),
    learner,
    list(weight = weights),
    reps = reps,
    test_size = 10,
    ...
  )
}

fingerprint <- function(folder) tools::md5sum(dir(folder, full.names = TRUE))

test_that("a cluster gives the identical result, with the session's variables and methods", {
  skip_if_not_installed("future.apply")
  in_session <- in_new_process(function() {
    library(interpolearn)
    evalq(envir = globalenv(), {
      offset <- 2
      helper <- function(y) mean(y) + offset + rnorm(1)
      predict.level <- function(object, newdata, ...) rep(object$level, nrow(newdata))
      learner <- function(x, y) structure(list(level = helper(y)), class = "level")
      run <- function() {
        set.seed(1)
        list(
          risk_curve(
            problem_regression(f = function(x) offset * x[, 1]),
            learner,
            list(n = 3:4),
            reps = 7
          ),
          risk_curve(problem_linear(10), over = list(p = 1:20), reps = 5),
          runif(1)
        )
      }
      local <- run()
      future::plan(future::cluster, workers = parallelly::makeClusterPSOCK(2, autoStop = TRUE))
      process <- function(x, y) stop(Sys.getpid())
      where <- tryCatch(
        risk_curve(problem_regression(), process, list(n = 2)),
        error = conditionMessage
      )
      list(local = local, remote = run(), where = where, pid = Sys.getpid())
    })
  })
  expect_identical(in_session$remote, in_session$local)
  expect_length(gregexpr("10 times", in_session$where)[[1]], 2)
  expect_false(grepl(paste0(" ", in_session$pid, "\\b"), in_session$where))
})

test_that("a checkpoint extends, shortens and repeats to identical results", {
  folder <- withr::local_tempdir()
  expect_identical(small_run(4, checkpoint = folder), small_run(4))
  expect_identical(small_run(130, checkpoint = folder), small_run(130))
  before <- fingerprint(folder)
  expect_identical(small_run(103, checkpoint = folder), small_run(103))
  expect_message(again <- small_run(5, checkpoint = folder, seed = 2), "seed")
  expect_identical(again, small_run(5))
  expect_identical(fingerprint(folder), before)

  writeLines("torn", file.path(folder, "replicates-000000003.rds"))
  expect_identical(small_run(6, checkpoint = folder), small_run(6))

  linear <- function(...) {
    set.seed(1)
    risk_curve(problem_linear(10), over = list(p = 1:20), ...)
  }
  folder <- withr::local_tempdir()
  linear(reps = 3, checkpoint = folder)
  expect_identical(linear(reps = 9, checkpoint = folder), linear(reps = 9))
})

test_that("another call on a checkpoint is refused, and changes nothing", {
  folder <- withr::local_tempdir()
  scaled <- function(by) function(x, y, weight) function(x) by * x[, 1]
  small_run(2, checkpoint = folder, learner = scaled(1))
  before <- fingerprint(folder)
  expect_refusal(small_run(3, checkpoint = folder), "checkpoint", "learner")
  expect_refusal(small_run(3, checkpoint = folder, learner = scaled(2)), "checkpoint", "learner")
  expect_refusal(
    small_run(3, checkpoint = folder, learner = scaled(1), weights = 1),
    "checkpoint",
    "settings"
  )
  expect_refusal(
    risk_curve(
      problem_regression(6),
      scaled(1),
      list(weight = c(0.5, 1)),
      test_size = 10,
      checkpoint = folder
    ),
    "checkpoint",
    "problem"
  )
  expect_identical(fingerprint(folder), before)
  expect_refusal(small_run(2, checkpoint = names(before)[1]), "checkpoint", "write")
})

test_that("a killed run resumes in a new process, without repeating its work", {
  skip_on_os("windows")
  folder <- withr::local_tempdir()
  run <- function(folder) {
    calls <- 0
    learner <- function(x, y) {
      calls <<- calls + 1
      if (calls == Sys.getenv("DIE_AT")) {
        tools::pskill(Sys.getpid(), tools::SIGKILL)
      }
      interpolearn::fit_linear(x, y)
    }
    set.seed(1)
    problem <- interpolearn::problem_regression(8)
    list(
      interpolearn::risk_curve(problem, learner, list(d = 2), reps = 10, checkpoint = folder),
      calls
    )
  }
  expect_error(in_new_process(run, folder, env = c(DIE_AT = "7")))
  resumed <- in_new_process(run, folder)
  expect_identical(resumed[[1]], run(NULL)[[1]])
  expect_equal(resumed[[2]], 4)
})
