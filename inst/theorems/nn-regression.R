n <- 10000
noise <- 0.25
reps <- 20

problem <- problem_regression(d = 2, f = function(x) sin(4 * x[, 1]) + x[, 2])
sizes <- round(n / 10^seq(3, 0, by = -0.5))
curve <- risk_curve(problem, fit_knn, list(n = sizes, noise = c(0, noise)), reps = reps)
largest <- curve[curve$n == n, ]

# What is left of the bias is of order 1 / n.
checks <- theory_check(
  c("Risk with no noise", "Risk with noise"),
  c(0, noise),
  largest$risk,
  4 * largest$se + 5 / n
)

figure <- autoplot(curve)
