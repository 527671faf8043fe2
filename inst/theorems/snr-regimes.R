n <- 200
low <- 0.5
high <- 5
noise <- 1
reps <- 100

# `low` and `high` are signal-to-noise ratios.
p <- unique(round(n * c(seq(0.1, 2.5, by = 0.05), seq(2.75, 6, by = 0.25))))
signals <- noise * c(low, high)
curve <- risk_curve(
  problem_linear(n, noise = noise),
  over = list(p = p, signal = signals),
  reps = reps
)
wide <- curve[curve$p >= n + 8, ]
weak <- wide[wide$signal == signals[1], ]
strong <- wide[wide$signal == signals[2], ]

# Where the strong signal's risk crosses the null risk, and where it is least.
crossing <- high / (high - 1)
best <- sqrt(high) / (sqrt(high) - 1)
near <- function(gamma) strong[which.min(abs(strong$p / n - gamma)), ]
before <- near(crossing - 0.1)
after <- near(crossing + 0.1)
least <- near(best)

# The limit differs from the risk at a finite n by a term of order 1 / n.
limit <- noise * (2 * sqrt(high) - 1)
checks <- rbind(
  theory_check(
    "Weak signal: least risk, against the null",
    signals[1],
    min(weak$risk),
    0,
    "is at least"
  ),
  theory_check("Weak signal: largest rise with p", 0, max(diff(weak$risk)), 0, "is at most"),
  theory_check(
    "Strong signal: risk before the crossing",
    signals[2],
    before$risk,
    0,
    "is at least"
  ),
  theory_check("Strong signal: risk after the crossing", signals[2], after$risk, 0, "is at most"),
  theory_check(
    "Strong signal: risk at the best ratio",
    limit,
    least$risk,
    4 * least$se + limit / n
  ),
  theory_check(
    "Strong signal: least risk at any ratio",
    limit,
    min(strong$risk),
    4 * least$se,
    "is at least"
  )
)

figure <- autoplot(curve) + labs(colour = "Signal")
