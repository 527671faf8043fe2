# Installs what is missing, and runs the tests against the installed package.
script <- gsub(
  "~+~",
  " ",
  sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)),
  fixed = TRUE
)
root <- normalizePath(file.path(dirname(script), ".."))
source(file.path(root, "tools", "setup.R"))
set_up(root, also = declared(root, "Suggests"))

results <- as.data.frame(testthat::test_dir(
  file.path(root, "tests", "testthat"),
  package = "interpolearn",
  load_package = "installed",
  reporter = "check",
  stop_on_failure = FALSE
))
failed <- sum(results$failed) + sum(results$error)
cat(sprintf(
  "%d passed, %d failed, %d skipped\n",
  sum(results$passed),
  failed,
  sum(results$skipped)
))
quit(status = as.integer(failed > 0))
