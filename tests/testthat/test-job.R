test_that("results are identical for any number of threads, and in a fork", {
  set.seed(1)
  x <- gaussian(300, 700)
  x[2, ] <- x[1, ]
  y <- rnorm(300)
  work <- function(threads) {
    set.seed(2)
    list(
      fit_linear(x, y, c(0, 1e-9, 1), threads = threads),
      risk_curve(problem_linear(80), over = list(p = 60:200), reps = 5, threads = threads),
      risk_curve(problem_data(x, y, 50), over = list(p = 30:90), reps = 5, threads = threads)
    )
  }
  expected <- work(2)
  expect_identical(work(1), expected)
  expect_identical(work(7), expected)
  skip_on_os("windows")
  expect_identical(parallel::mclapply(c(2, 2), work, mc.cores = 2), list(expected, expected))
})

test_that("the baseline instruction set and the other threading back end agree", {
  set.seed(3)
  x <- gaussian(150, 400)
  y <- rnorm(150)
  other <- in_new_process(
    function(x, y) {
      list(interpolearn:::cpp_instruction_set(), interpolearn::fit_linear(x, y, 0:1, threads = 2))
    },
    x,
    y,
    env = c(INTERPOLEARN_SIMD = "baseline", RCPP_PARALLEL_BACKEND = "tinythread")
  )
  expect_equal(other[[1]], "baseline")
  expect_equal(other[[2]], fit_linear(x, y, 0:1), tolerance = 1e-10)
})

test_that("long work shows its progress", {
  withr::local_options(cli.progress_show_after = 0)
  messages <- capture_messages(risk_curve(problem_linear(400), over = list(p = 1600), reps = 30))
  expect_match(messages, "Replicates", all = FALSE)
})

test_that("work beyond the memory limit is refused, with its size and an alternative", {
  expect_refusal(risk_curve(problem_linear(1e6), over = list(p = 1e6)), "memory", "TB.*smaller")
  withr::local_options(interpolearn.max_memory = 1e6)
  expect_refusal(fit_linear(gaussian(300, 300), rnorm(300)), "memory", "MB.*1 MB.*fewer")
  expect_refusal(smoother_weights(fit_linear(1:1000, 1:1000)), "memory", "fewer rows")
  expect_refusal(fit_linear(paste0("id", 1:1000), 1:1000), "memory", "1000\\s+levels")
})

test_that("an error on the working thread reaches R", {
  # The limit admits the Gram route, but not the decomposition that collinear columns need.
  withr::local_options(interpolearn.max_memory = 8e5)
  x <- gaussian(101, 1)[, rep(1, 100)]
  problem <- problem_data(x, rnorm(101), 100)
  expect_refusal(risk_curve(problem, over = list(p = 100), reps = 4), "memory", "collinear")
})

test_that("fitting and predicting leave the random generator alone", {
  set.seed(4)
  before <- .Random.seed
  predict(fit_linear(Species ~ ., iris), iris)
  simulate(problem_linear(3, 3), seed = 1)
  expect_identical(.Random.seed, before)
})
