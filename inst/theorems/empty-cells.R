n <- 256
reps <- 60

# The easiest target there is: the constant 1, with no noise.
problem <- problem_regression(f = 1, noise = 0)
curve <- risk_curve(
  problem,
  fit_forest,
  list(n = ceiling(n / 2^(0:5)), d = c(1, 2, 5)),
  split = "centered",
  trees = Inf,
  aggregate = "all",
  reps = reps,
  test_size = 200
)
largest <- curve[curve$n == n, ]
empty <- prob_empty_cell(n)

checks <- rbind(
  theory_check(paste("Risk, d =", largest$d), largest$theory, largest$risk, 4 * largest$se),
  theory_check("Least risk, against P(empty)^2", empty^2, min(largest$risk), 0, "is at least"),
  theory_check(
    "Risk at d = 5, against the printed lower bound",
    empty - 4 * largest$se[3],
    largest$risk[3],
    0,
    "is at most"
  )
)

figure <- autoplot(curve) +
  scale_x_log10() +
  geom_hline(yintercept = exp(-2), linetype = "dotted") +
  labs(caption = "The dotted line is exp(-2).")
