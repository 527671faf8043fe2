# Every kind of long work, for interrupting. Each entry prepares it, and returns a function that
# runs it.
cloud <- function(n, d) matrix(stats::runif(n * d), n)
fitting <- function(estimator, n, d, ..., y = stats::rnorm(n)) {
  function() {
    x <- cloud(n, d)
    force(y)
    function() estimator(x, y, ...)
  }
}
using <- function(method, prepare, queries = NULL, ...) {
  function() {
    fit <- prepare()()
    z <- if (!is.null(queries)) list(cloud(queries, ncol(fit$x)))
    function() do.call(method, c(list(fit), z, list(...)))
  }
}
just <- function(code) {
  code <- substitute(code)
  function() function() eval(code, environment(just))
}

long_operations <- list(
  "a ridge path" = fitting(fit_linear, 3500, 3500, "loo"),
  "descent" = fitting(fit_descent, 200, 50, iterations = 1e12, tolerance = 0),
  "stochastic descent" = fitting(fit_descent, 200, 50, method = "sgd", iterations = 1e12),
  "Newton's method" = fitting(
    fit_descent,
    200,
    50,
    method = "newton",
    iterations = 1e12,
    tolerance = 0
  ),
  "a margin" = fitting(fit_max_margin, 5000, 5, kernel_gaussian(0.3), cost = 1e4, y = gl(2, 2500)),
  "a single index" = fitting(fit_single_index, 3000, 3500, "leaky_relu"),
  "wide features" = fitting(fit_features, 2000, 5, 1e6),
  "tall features" = fitting(fit_features, 2e5, 5, 2000),
  "a kernel fit" = fitting(fit_kernel, 5000, 5, lambda = "loo", bandwidth = "loo"),
  "a user's kernel" = fitting(fit_kernel, 3000, 2, function(x, z) exp(-sum((x - z)^2))),
  "a deep kernel" = just(kernel_matrix(kernel_ntk(10000), cloud(2000, 3))),
  "a Gaussian process" = fitting(fit_gp, 4000, 5, noise = "ml"),
  "a network" = fitting(fit_network, 500, 5, iterations = 1e9),
  "a forest" = fitting(fit_forest, 1e5, 20),
  "a median forest" = fitting(fit_forest, 1e5, 20, "median"),
  "an adaptive forest" = fitting(fit_forest, 1e5, 20, "adaptive", 300),
  "boosting" = fitting(fit_boost, 1e5, 20, rounds = 1e5),
  "the choice of k" = fitting(fit_knn, 1e5, 40, "loo"),
  "a neighbour search" = using(predict, fitting(fit_knn, 1e5, 40), 1e5),
  "a Hilbert window" = using(predict, fitting(fit_nadaraya_watson, 5e5, 2), 5e5),
  "a kernel's predictions" = using(predict, fitting(fit_kernel, 200, 2, kernel_ntk(200)), 1e6),
  "a forest's predictions" = using(predict, fitting(fit_forest, 100, 2, trees = 5000), 1e6),
  "an infinite centered forest" = using(
    predict,
    fitting(fit_forest, 1000, 10, "centered", Inf),
    1e5
  ),
  "an infinite adaptive forest" = using(
    predict,
    fitting(fit_forest, 1000, 6, "adaptive", Inf),
    1e5
  ),
  "an infinite median forest" = using(predict, fitting(fit_forest, 1000, 4, "median", Inf), 1e5),
  "permutation importance" = using(
    variable_importance,
    fitting(fit_forest, 300, 100),
    type = "permutation",
    newdata = cloud(2e4, 100),
    y = numeric(2e4)
  ),
  "boosted weights" = using(smoother_weights, fitting(fit_boost, 2000, 2, rounds = 2000), 2000),
  "a simulated curve" = just(risk_curve(problem_linear(1500), over = list(p = 3000), reps = 1e5)),
  "a bidiagonal curve" = just(risk_curve(
    problem_linear(1e6),
    over = list(p = 2e6),
    reps = 1e5,
    sampler = "bidiagonal"
  )),
  "a curve on data" = just(risk_curve(
    problem_data(cloud(500, 500), numeric(500)),
    over = list(n = 400),
    reps = 1e5
  )),
  "a learner's curve" = just(risk_curve(
    problem_regression(50),
    fit_forest,
    list(d = 2),
    reps = 1e5
  ))
)

# Starts an operation in a callr session that has read this file, and presses Ctrl-C. Returns the
# seconds until it stopped.
seconds_to_stop <- function(session, name, after = 0.2) {
  session$run(
    function(name) !is.null(assign("run", long_operations[[name]](), globalenv())),
    list(name)
  )
  session$call(function() tryCatch(class(run()), interrupt = function(condition) "interrupted"))
  Sys.sleep(after)
  session$interrupt()
  started <- Sys.time()
  outcome <- if (session$poll_process(120000) == "ready") session$read()$result
  if (!identical(outcome, "interrupted")) {
    stop("The interrupt did not stop ", name, ".")
  }
  as.double(Sys.time() - started, units = "secs")
}

session_for_operations <- function(file) {
  session <- callr::r_session$new()
  session$run(
    function(file) {
      library(interpolearn)
      options(interpolearn.threads = 2, cli.progress_show_after = Inf)
      source(file)
      NULL
    },
    list(file)
  )
  session
}
