n <- 2048
reps <- 20

problem <- problem_regression(d = 2, f = 1, noise = 0)
curve <- risk_curve(
  problem,
  fit_forest,
  list(n = ceiling(n / 4^(0:3)), aggregate = c("all", "nonempty")),
  split = "adaptive",
  trees = Inf,
  reps = reps,
  test_size = 200
)
largest <- curve[curve$n == n, ]

# The chance that a query's leaf in one tree is empty.
data <- simulate(problem, 2, n = n)
fit <- fit_forest(data[[1]]$x, data[[1]]$y, "adaptive", trees = 20, domain = c(0, 1))
empty <- mean(leaf_counts(fit, data[[2]]$x) == 0)

checks <- rbind(
  theory_check(
    "Empty leaves vote 0: risk, against P(empty)^2",
    empty^2,
    largest$risk[1],
    0,
    "is at least"
  ),
  theory_check(
    "Empty leaves skipped, as printed: risk, against the same",
    empty^2,
    largest$risk[2],
    0,
    "is at most"
  ),
  theory_check(
    "Empty leaves vote 0: risk at the largest n over the greatest",
    0.5,
    largest$risk[1] / max(curve$risk),
    0,
    "is at least"
  )
)

figure <- autoplot(curve)
