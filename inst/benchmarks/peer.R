# Runs one R peer, in the peers' own R. run.R calls it.
arguments <- commandArgs(trailingOnly = TRUE)
here <- arguments[1]
source(file.path(here, "jobs.R"))
result <- measure(
  jobs[[arguments[3]]]$peers[[arguments[4]]],
  readRDS(file.path(arguments[2], "data.rds"))
)
writeBin(c(result$seconds, result$answer), file.path(arguments[2], "output"))
