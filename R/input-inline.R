# A fit must not hold on to the environment in which it was made. So whatever an expression
# takes from `env`, other than the data's `columns`, is written into the expression itself.
inline_locals <- function(expression, columns, env) {
  if (is.symbol(expression)) {
    name <- as.character(expression)
    if (!nzchar(name) || name %in% columns || !exists(name, env)) {
      return(expression)
    }
    value <- get(name, env)
    return(if (is.function(value)) portable_function(name, env) else value)
  }
  if (!is.call(expression) || rlang::is_call(expression, c("::", ":::", "function", "~"))) {
    return(expression)
  }
  if (rlang::is_call(expression, c("$", "@"))) {
    return(inline_member(expression, columns, env))
  }
  head <- expression[[1]]
  if (is.symbol(head)) {
    head <- portable_function(as.character(head), env)
  }
  as.call(c(list(head), lapply(as.list(expression)[-1], inline_locals, columns, env)))
}

# Of `settings$degree`, keeps the degree and not the rest of the settings.
inline_member <- function(expression, columns, env) {
  root <- all.vars(expression)[1]
  if (root %in% c(columns, ".data") || !exists(root, env)) expression else eval(expression, env)
}

# The function called `name`, in a form that means the same in any R process.
portable_function <- function(name, env) {
  fn <- get0(name, env, mode = "function")
  if (is.null(fn) || identical(fn, get0(name, baseenv()))) {
    return(as.name(name))
  }
  home <- environment(fn) %||% baseenv()
  if (isNamespace(home) && name %in% getNamespaceExports(home)) {
    return(call("::", as.name(getNamespaceName(home)), as.name(name)))
  }
  detach_function(fn, name)
}

# A copy of a user's function that keeps only the variables which it names.
detach_function <- function(fn, name = "", seen = name) {
  home <- environment(fn)
  if (is.null(home) || isNamespace(home)) {
    return(fn)
  }
  kept <- new.env(parent = globalenv())
  for (used in setdiff(codetools::findGlobals(fn), seen)) {
    if (!exists(used, home) || identical(get(used, home), get0(used, baseenv()))) {
      next
    }
    value <- get(used, home)
    kept[[used]] <- if (is.function(value)) detach_function(value, used, c(seen, used)) else value
  }
  fn <- rlang::new_function(formals(fn), rlang::zap_srcref(body(fn)), kept)
  if (nzchar(name)) {
    kept[[name]] <- fn
  }
  fn
}

# The same for every quosure, formula and function inside a list, such as a recipe.
detach_environments <- function(x, columns) {
  if (rlang::is_quosure(x)) {
    expression <- inline_locals(rlang::quo_get_expr(x), columns, rlang::quo_get_env(x))
    return(rlang::new_quosure(expression, globalenv()))
  }
  if (is.function(x)) {
    return(detach_function(x))
  }
  if (inherits(x, "formula")) {
    environment(x) <- globalenv()
  } else if (is.list(x) && !is.data.frame(x)) {
    x <- `attributes<-`(lapply(unclass(x), detach_environments, columns), attributes(x))
  }
  x
}
