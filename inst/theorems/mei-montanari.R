d <- 60
psi2 <- 3
noise <- 0.5
reps <- 30

problem <- problem_linear(n = round(psi2 * d), p = d, noise = noise)
widths <- round(d * c(0.25, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 5, 6, 8, 12, 20))
curve <- risk_curve(
  problem,
  fit_features,
  list(width = widths, lambda = c(0, 0.01 / d)),
  features = features_network("relu", "sphere"),
  reps = reps,
  test_size = 500
)
probes <- curve[curve$width %in% c(d, 6 * d), ]

# Beyond the threshold both parts of the ridgeless risk fall, to positive limits.
wide <- risk_random_features(c(psi2 * 2^(1:10), Inf), psi2)
# At infinite width, no penalty is best only if the signal-to-noise ratio passes pi / (pi - 2).
gain <- function(snr) -diff(risk_random_features(Inf, psi2, snr, 1, lambda = c(0, 1e-4))$risk)

# The limit is off by a term of order 1 / d.
checks <- rbind(
  theory_check(
    sprintf("Risk at width %d, lambda %.2g", probes$width, probes$lambda),
    probes$theory,
    probes$risk,
    4 * probes$se + 6 * probes$theory / d
  ),
  theory_check(
    "Largest rise of bias or variance beyond the threshold",
    0,
    max(diff(wide$bias), diff(wide$variance)),
    0,
    "is at most"
  ),
  theory_check("Gain from a small penalty at SNR 2", 0, gain(2), 0, "is at least"),
  theory_check("Gain from a small penalty at SNR 3", 0, gain(3), 0, "is at most")
)

figure <- autoplot(curve)
