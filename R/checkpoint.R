# A checkpoint is a folder with one file that describes the call and holds its key, and one file for
# each batch, named by its first replicate. A file appears whole or not at all.

# Returns the key of the run in `folder`, which is `key` if the run starts now.
open_checkpoint <- function(folder, sweep, key) {
  path <- file.path(folder, "interpolearn-call.rds")
  call <- describe_call(sweep)
  if (!file.exists(path)) {
    if (length(dir(folder, "^replicates-[0-9]+[.]rds$")) > 0) {
      abort("checkpoint", "{.path {folder}} has replicates, but has lost the record of their call.")
    }
    dir.create(folder, recursive = TRUE, showWarnings = FALSE)
    write_atomically(list(format = format_version, key = key, call = call), path)
    return(key)
  }
  stored <- read_stored(path)
  if (!is.list(stored) || !is.double(stored$key) || length(stored$key) != 2) {
    abort("checkpoint", "{.path {path}} is damaged. Use another folder.")
  }
  check_format(stored$format, "checkpoint")
  changed <- names(call)[!mapply(identical, call, stored$call[names(call)])]
  if (length(changed) > 0) {
    abort(
      "checkpoint",
      c(
        "{.path {folder}} belongs to another call, which differs in its {changed}.",
        i = "Nothing was changed. Use another folder, or repeat that call."
      )
    )
  }
  if (!identical(stored$key, key)) {
    cli::cli_inform("Resuming with the seed that {.path {folder}} was started with.")
  }
  stored$key
}

batch_path <- function(folder, first) file.path(folder, sprintf("replicates-%09d.rds", first))

# The stored batch that starts at replicate `first`. One that is missing or unreadable is NULL, and
# is computed again.
read_batch <- function(folder, first, settings) {
  batch <- if (!is.null(folder)) read_stored(batch_path(folder, first))
  intact <- is.list(batch) &&
    identical(batch$ids[1], first) &&
    identical(dim(batch$measures$risk), c(settings, length(batch$ids)))
  if (intact) batch
}

read_stored <- function(path) tryCatch(suppressWarnings(readRDS(path)), error = function(e) NULL)

write_atomically <- function(value, path) {
  partial <- tempfile("partial-", dirname(path))
  withr::defer(unlink(partial))
  cannot <- function(problem) abort("checkpoint", "Cannot write {.path {path}}.", parent = problem)
  withCallingHandlers(
    {
      saveRDS(value, partial)
      file.rename(partial, path)
    },
    warning = cannot
  )
}

# Everything that decides the results, apart from the key and the number of replicates.
describe_call <- function(sweep) {
  problem <- sweep$problem
  in_order <- function(values) values[sort(rlang::names2(values), method = "radix")]
  essence(list(
    problem = list(
      class(problem)[1],
      in_order(Filter(Negate(is.null), problem$arguments)),
      problem$generate,
      unname(problem$data$x),
      problem$data$y
    ),
    learner = sweep$learner,
    settings = as.list(sweep$settings),
    "fixed arguments" = in_order(sweep$fixed),
    options = sweep$options
  ))
}

# A value in a form that is identical in any process: whole numbers as doubles, and a function as
# its code with the values of the variables that it reads.
essence <- function(x, seen = list()) {
  if (is.function(x)) {
    return(function_essence(x, seen))
  }
  if (is.list(x)) {
    return(lapply(unclass(x), essence, seen))
  }
  if (inherits(x, "formula")) {
    return(deparse1(x))
  }
  if (is.integer(x) && !is.factor(x)) {
    storage.mode(x) <- "double"
  }
  if (is.null(x) || is.atomic(x) || is.language(x)) x else typeof(x)
}

function_essence <- function(fn, seen) {
  # Ours go by name, so that a checkpoint outlives a change to their code.
  if (inherits(fn, c("interpolearn_learner", "interpolearn_labelled"))) {
    return(attr(fn, "label") %||% class(fn)[1])
  }
  # So do those of packages, whose code changes with their versions.
  home <- environment(fn) %||% baseenv()
  name <- if (is_packaged(fn)) {
    Find(
      function(name) identical(home[[name]], fn),
      sort(getNamespaceExports(environmentName(home)), method = "radix")
    )
  }
  if (!is.null(name)) {
    return(paste0(environmentName(home), "::", name))
  }
  code <- gsub("\\s+", " ", deparse1(fn, control = "digits17"))
  if (is_packaged(fn) || any(vapply(seen, identical, NA, fn))) {
    return(code)
  }
  # What the function assigns to is its running state, such as a counter, and not a setting.
  state <- regmatches(
    code,
    gregexpr("[[:alnum:]._]+(?=(\\[[^<]*\\]|\\$[[:alnum:]._]+)? <<-)", code, perl = TRUE)
  )
  used <- mget(
    setdiff(codetools::findGlobals(fn), unlist(state)),
    environment(fn),
    ifnotfound = list(NULL),
    inherits = TRUE
  )
  used <- Filter(
    function(value) !is.null(value) && !(is.function(value) && is_packaged(value)),
    used
  )
  list(code, essence(used[sort(as.character(names(used)), method = "radix")], c(seen, fn)))
}
