# An activation as the core takes it. `abs` says which form of |t| that name stands for.
check_activation <- function(activation, slope = 0.1, abs = c("leaky", "pure_abs")) {
  if (is.function(activation)) {
    return(list(
      kind = "function",
      slope = 0,
      name = "a function",
      user = detach_function(activation)
    ))
  }
  name <- check_choice(activation, c("relu", "leaky_relu", "abs", "erf", "tanh"))
  kind <- switch(name, relu = , leaky_relu = "leaky", abs = abs[1], name)
  list(
    kind = kind,
    slope = switch(name, leaky_relu = check_number(slope), abs = -1, 0),
    name = name
  )
}

# Adds the checked calls that the core makes to the user's functions. They are not kept in a fit.
with_calls <- function(description) {
  description <- unclass(description)
  for (part in c("activation", "first", "second")) {
    if (!is.null(description[[part]])) description[[part]] <- with_calls(description[[part]])
  }
  user <- description[["user"]]
  description["call"] <- list(
    if (identical(description$type, "function")) {
      kernel_call(user, description$pairwise, description$columns)
    } else if (!is.null(user)) {
      function(values) checked_values(user(c(values)), length(values), "activation")
    } else if (
      identical(description$type, "radial") && !description$smoothness %in% c(0.5, 1.5, 2.5, Inf)
    ) {
      function(squares) matern_profile(squares, description$smoothness)
    }
  )
  description
}

checked_values <- function(values, count, what) {
  if (
    !(is.numeric(values) || is.logical(values)) ||
      length(values) != count ||
      !all(is.finite(values))
  ) {
    abort(
      "argument",
      "Your {what} must give {count} finite number{?s} here, but gave {describe_value(values)}."
    )
  }
  as.double(values)
}

activate <- function(activation, values) {
  c(cpp_activate(with_calls(activation), cbind(values), new_job(1)))
}
