# Times interpolearn beside its peers, on the same data and two threads each, and checks that the
# answers agree.
#
#   Rscript inst/benchmarks/run.R PEERS [PATTERN]
#
# PEERS is a folder whose bin/ has Rscript and python on OpenBLAS, with the peers installed; the
# performance vignette says how to make one. PATTERN picks jobs by id. The rows that were run
# replace their predecessors in results.csv, which that vignette shows.
script <- gsub(
  "~+~",
  " ",
  sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)),
  fixed = TRUE
)
here <- normalizePath(dirname(script))
source(file.path(here, "jobs.R"))
arguments <- commandArgs(trailingOnly = TRUE)
if (length(arguments) == 0) {
  stop("Give the folder of the peers: see the top of this script.")
}

library(interpolearn)
options(interpolearn.threads = 2, cli.progress_show_after = Inf)
Sys.setenv(OPENBLAS_NUM_THREADS = 2, OMP_NUM_THREADS = 2)

# Arrays cross to the peers as raw doubles, which both languages read in one call.
write_arrays <- function(data, folder) {
  for (name in names(data)) {
    shape <- paste(dim(data[[name]]) %||% length(data[[name]]), collapse = "x")
    writeBin(as.double(data[[name]]), file.path(folder, paste0(name, ".", shape, ".array")))
  }
  saveRDS(data, file.path(folder, "data.rds"))
}

run_peer <- function(id, peer, folder) {
  python <- is.character(jobs[[id]]$peers[[peer]])
  program <- file.path(arguments[1], "bin", if (python) "python" else "Rscript")
  task <- if (python) c("peer.py", jobs[[id]]$peers[[peer]]) else c("peer.R", id, peer)
  # The peers' R must not see this R's home or libraries.
  clean <- c(R_HOME = NA, R_LIBS = NA, R_LIBS_SITE = NA, R_LIBS_USER = NA, LD_LIBRARY_PATH = NA)
  words <- shQuote(c(file.path(here, task[1]), here, folder, task[-1]))
  if (withr::with_envvar(clean, system2(program, words)) != 0) {
    stop(peer, " failed on ", id)
  }
  output <- file.path(folder, "output")
  values <- readBin(output, "double", file.size(output) / 8)
  list(seconds = values[1], answer = values[-1])
}

run_job <- function(id) {
  job <- jobs[[id]]
  set.seed(1)
  data <- job$data()
  folder <- withr::local_tempdir()
  write_arrays(data, folder)
  ours <- measure(job$ours, data)
  rows <- lapply(names(job$peers), function(peer) {
    own <- is.list(job$peers[[peer]]) && isTRUE(job$peers[[peer]]$own)
    theirs <- if (own) measure(job$peers[[peer]], data) else run_peer(id, peer, folder)
    if (!isTRUE((job$agree %||% agree_closely)(ours$answer, theirs$answer, data))) {
      warning(peer, " disagrees on ", id, ", so the job is left out.", immediate. = TRUE)
      return(NULL)
    }
    data.frame(
      id,
      job = job$title,
      ours = signif(ours$seconds, 3),
      peer,
      theirs = signif(theirs$seconds, 3),
      ratio = signif(theirs$seconds / ours$seconds, 3)
    )
  })
  print(do.call(rbind, rows)[-2], row.names = FALSE)
  do.call(rbind, rows)
}

fresh <- do.call(rbind, lapply(grep(c(arguments, "")[2], names(jobs), value = TRUE), run_job))
path <- file.path(here, "results.csv")
results <- rbind(if (file.exists(path)) subset(utils::read.csv(path), !id %in% fresh$id), fresh)
utils::write.csv(results[order(match(results$id, names(jobs))), ], path, row.names = FALSE)
