# Set-up shared by the scripts in this folder. It needs neither root nor pandoc.

# Puts a library that this user can write to first on the search path.
use_writable_library <- function() {
  if (file.access(.libPaths()[1], mode = 2) != 0) {
    personal <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1]][1]
    dir.create(personal, recursive = TRUE, showWarnings = FALSE)
    .libPaths(c(personal, .libPaths()))
  }
  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
}

use_cran <- function() {
  # fs, which testthat needs, can then build without the system's libuv.
  Sys.setenv(USE_BUNDLED_LIBUV = 1)
  if ("@CRAN@" %in% getOption("repos", "@CRAN@")) {
    utils::chooseCRANmirror(ind = 1)
  }
}

# The entries of some fields of DESCRIPTION, such as "cli (>= 3.6.0)".
declared <- function(root, fields) {
  entries <- read.dcf(file.path(root, "DESCRIPTION"), fields)
  trimws(unlist(strsplit(entries[!is.na(entries)], ",")))
}

package_of <- function(entries) sub("\\s*\\(.*", "", entries)

is_satisfied <- function(entry) {
  package <- package_of(entry)
  least <- if (entry == package) "0.0" else gsub(".*>=\\s*|\\)", "", entry)
  nzchar(system.file(package = package)) && utils::packageVersion(package) >= least
}

unsatisfied <- function(entries) unique(package_of(Filter(Negate(is_satisfied), entries)))

install_missing <- function(entries, ...) {
  wanted <- unsatisfied(entries)
  if (length(wanted) == 0) {
    return(invisible())
  }
  message("Installing ", toString(wanted))
  utils::install.packages(wanted, Ncpus = cores(), ...)
  if (length(unsatisfied(entries)) > 0) {
    stop(
      "Could not install ",
      toString(unsatisfied(entries)),
      ": see the log above.",
      call. = FALSE
    )
  }
}

# Brings everything that the package and its tests use to its current release, where this R takes
# that.
install_current <- function(root) {
  use_cran()
  current <- utils::available.packages()
  direct <- package_of(declared(root, c("Imports", "LinkingTo", "Suggests")))
  used <- intersect(
    c(direct, unlist(tools::package_dependencies(direct, current, recursive = TRUE))),
    rownames(current)
  )
  used <- used[is.na(current[used, "Priority"])]
  install_missing(sprintf("%s (>= %s)", used, current[used, "Version"]))
}

cores <- function() min(8, max(1, parallel::detectCores(), na.rm = TRUE))

# RcppParallel 6 builds its threading library with CMake. Without CMake, a
# release that needs only make serves as well.
install_rcppparallel_without_cmake <- function(entries) {
  needs_cmake <- identical(getOption("pkgType"), "source") && !nzchar(Sys.which("cmake"))
  if (needs_cmake && "RcppParallel" %in% unsatisfied(entries)) {
    archive <- file.path(
      utils::contrib.url(getOption("repos")[["CRAN"]]),
      "Archive",
      "RcppParallel"
    )
    utils::install.packages(file.path(archive, "RcppParallel_5.1.10.tar.gz"), repos = NULL)
  }
}

# Installs the package at `root`, what it needs, and the packages in `also`.
set_up <- function(root, also = character(), vignettes = FALSE) {
  use_writable_library()
  use_cran()
  entries <- c(declared(root, c("Imports", "LinkingTo")), also)
  install_rcppparallel_without_cmake(entries)
  install_missing(entries)
  if (!nzchar(Sys.getenv("MAKEFLAGS"))) {
    Sys.setenv(MAKEFLAGS = paste0("-j", cores()))
  }
  if (vignettes) {
    # A recent knitr renders with litedown, which an old markdown does not bring.
    knitr_uses <- declared(system.file(package = "knitr"), "Suggests")
    install_missing(knitr_uses[package_of(knitr_uses) == "litedown"])
    before <- setwd(tempdir())
    on.exit(setwd(before))
    r_command("build", root)
    root <- dir(pattern = "^interpolearn_.*[.]tar[.]gz$")
  }
  r_command("INSTALL", root)
}

r_command <- function(command, path) {
  status <- system2(file.path(R.home("bin"), "R"), c("CMD", command, shQuote(path)))
  if (status != 0) stop("Could not install interpolearn: see the log above.", call. = FALSE)
}

# Runs the tests against the installed package, and ends the process with their status.
run_tests <- function(root, filter = NULL) {
  results <- as.data.frame(testthat::test_dir(
    file.path(root, "tests", "testthat"),
    filter,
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
}
