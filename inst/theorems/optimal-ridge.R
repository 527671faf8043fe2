n <- 200
signal <- 5
small <- 0.01
noise <- 1
reps <- 200

problem <- problem_linear(n, signal = signal, noise = noise)
widths <- round(n * seq(0.1, 3, by = 0.1))
penalties <- list(None = 0, Small = small, Optimal = "optimal")
curve <- risk_curve(
  problem,
  over = list(p = widths, lambda = penalties),
  reps = reps,
  sampler = "bidiagonal"
)
tuned <- curve[names(curve$lambda) == "Optimal", ]
fixed <- curve[names(curve$lambda) == "Small", ]
peak <- tuned[tuned$p == n, ]

# At the threshold, try other penalties around the optimal one, which is noise / signal there.
nearby <- risk_curve(
  problem,
  over = list(p = n, lambda = c(1 / 3, 3) * noise / signal),
  reps = reps
)

checks <- rbind(
  theory_check("Tuned risk at p = n", peak$theory, peak$risk, 4 * peak$se + peak$theory / n),
  theory_check(
    "Tuned risk: largest fall as p grows",
    0,
    max(-diff(tuned$risk)),
    4 * max(tuned$se),
    "is at most"
  ),
  theory_check("Tuned risk, against other penalties", min(nearby$risk), peak$risk, 0, "is at most"),
  theory_check(
    "Small fixed penalty: risk at p = n, against p = 2n",
    fixed$risk[fixed$p == 2 * n],
    fixed$risk[fixed$p == n],
    0,
    "is at least"
  )
)

figure <- autoplot(curve)
