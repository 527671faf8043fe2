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
run_tests(root)
