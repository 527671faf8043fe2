# How soon each stops is measured in the benchmarks.
test_that("Ctrl-C stops every kind of long work, and later work is unharmed", {
  skip_on_os("windows")
  skip_if_not_installed("callr")
  file <- system.file("benchmarks", "long-operations.R", package = "interpolearn")
  source(file, local = TRUE)
  session <- session_for_operations(file)
  withr::defer(session$kill())
  for (name in names(long_operations)) {
    seconds_to_stop(session, name)
    expect_equal(session$run(function() unname(coef(fit_linear(1:3, 2:4)))), c(1, 1), label = name)
  }
})
