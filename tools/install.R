# Installs what is missing, and the package with its vignettes.
script <- gsub(
  "~+~",
  " ",
  sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)),
  fixed = TRUE
)
root <- normalizePath(file.path(dirname(script), ".."))
source(file.path(root, "tools", "setup.R"))
# The vignettes leave out the sections that need any other suggested package.
set_up(
  root,
  also = c("knitr", "markdown", "xfun", "mlbench", "modeldata", "pls", "glmnet", "ranger"),
  vignettes = TRUE
)
