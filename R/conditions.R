# Signals an error of class `interpolearn_error_<kind>`. `message` is a cli template, so users'
# text must reach it through `{}` and never by pasting.
abort <- function(kind, message, parent = NULL, .envir = parent.frame()) {
  cli::cli_abort(
    message,
    class = c(paste0("interpolearn_error_", kind), "interpolearn_error"),
    call = entry_call(),
    parent = parent,
    .envir = .envir
  )
}

# The name of the function through which the user entered the package. The arguments are left
# out: after do.call() they would be the data themselves.
entry_call <- function() {
  namespace <- topenv(environment(entry_call))
  for (frame in seq_len(sys.nframe())) {
    if (identical(environment(sys.function(frame)), namespace)) {
      name <- sys.call(frame)[[1]]
      if (is.symbol(name)) {
        name <- as.name(sub("\\.interpolearn_.*", "", as.character(name)))
      }
      return(if (!is.function(name)) as.call(list(name)))
    }
  }
}

# A short description of a value, for "not ..." in a message.
describe_value <- function(x) {
  if (is.null(x)) {
    "NULL"
  } else if (is.atomic(x) && length(x) == 1 && !is.object(x)) {
    if (is.character(x)) encodeString(x, quote = '"') else format(x)
  } else {
    sprintf("a <%s> of length %d", class(x)[1], length(x))
  }
}
