n <- 10
signal <- 1
noise <- 1
reps <- 4000

problem <- problem_linear(n, signal = signal, noise = noise)
curve <- risk_curve(problem, over = list(p = 1:(4 * n + 10)), reps = reps)

# A standard error can be trusted once p is 8 or more away from n.
under <- curve[curve$p == max(n - 8, 1), ]
over <- curve[curve$p == n + 10, ]
printed <- over$theory - noise * n / (over$p - n - 1) + noise * n / (over$p - n + 1)
draws <- replicates(over)

# The trace behind the variance, in plain R: E tr (X'X)^-1 for n + 10 rows and n columns.
traces <- replicate(reps, sum(diag(solve(crossprod(matrix(rnorm((n + 10) * n), ncol = n))))))

checks <- rbind(
  theory_check("Risk with p < n", under$theory, under$risk, 4 * under$se),
  theory_check("Risk with p > n", over$theory, over$risk, 4 * over$se),
  theory_check(
    "Bias with p > n",
    signal * (1 - n / over$p),
    over$bias,
    4 * sd(draws$bias) / sqrt(reps)
  ),
  theory_check("Inverse-Wishart trace", n / 9, mean(traces), 4 * sd(traces) / sqrt(reps)),
  theory_check("Risk with p > n, as printed", printed, over$risk, 4 * over$se, "differs from")
)

figure <- autoplot(curve, split = TRUE)
