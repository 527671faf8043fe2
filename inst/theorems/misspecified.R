n <- 200
signal <- 5
slow <- 1.5
fast <- 5
noise <- 1
reps <- 40

# The share of the signal that p = gamma n predictors miss is (1 + gamma)^-a.
decay <- function(a) function(gamma) 1 - (1 + gamma)^-a
decays <- setNames(list(decay(slow), decay(fast)), paste("a =", c(slow, fast)))
widths <- unique(c(round(n * 10^seq(-1, 1, by = 0.05)), round(n / 2), 2 * n))
problem <- problem_linear(n, signal = signal, noise = noise, design = "rademacher")
curve <- risk_curve(problem, over = list(p = widths, explained = decays), reps = reps)
probes <- curve[curve$p %in% c(round(n / 2), 2 * n), ]

# The least limiting risk on each side of the threshold.
least <- function(a, gamma) min(risk_asymptotic(gamma, signal, noise, explained = decay(a))$risk)
under <- seq(0, 0.99, by = 0.001)
over <- 10^seq(0.005, 2, by = 0.001)

# The limit is off by a term of order 1 / n.
checks <- rbind(
  theory_check(
    sprintf("Risk at p = %d, %s", probes$p, names(probes$explained)),
    probes$theory,
    probes$risk,
    4 * probes$se + 3 * probes$theory / n
  ),
  theory_check(
    "Slow decay: best wide risk, against narrow",
    least(slow, under),
    least(slow, over),
    0,
    "is at most"
  ),
  theory_check(
    "Fast decay: best wide risk, against narrow",
    least(fast, under),
    least(fast, over),
    0,
    "is at least"
  )
)

figure <- autoplot(curve) + labs(colour = "Decay")
