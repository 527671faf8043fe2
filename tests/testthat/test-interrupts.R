# How soon each stops is measured in the benchmarks.
test_that("Ctrl-C stops every kind of long work, and later work is unharmed", {
  skip_on_os("windows")
  skip_if_not_installed("callr")
  file <- system.file("benchmarks", "long-operations.R", package = "interpolearn")
  source(file, local = TRUE)
  session <- session_for_operations(file)
  withr::defer(session$kill())
  # In a shell's background job, recent versions of R ignore the signal altogether.
  session$call(function() {
    end <- Sys.time() + 3
    tryCatch(while (Sys.time() < end) next, interrupt = function(condition) "interrupted")
  })
  Sys.sleep(1)
  session$interrupt()
  session$poll_process(120000)
  skip_if(is.null(session$read()$result), "R itself cannot be interrupted here")
  for (name in names(long_operations)) {
    seconds_to_stop(session, name)
    expect_equal(session$run(function() unname(coef(fit_linear(1:3, 2:4)))), c(1, 1), label = name)
  }
})
