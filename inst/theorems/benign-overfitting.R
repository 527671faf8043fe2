n <- 50
p <- 2000
noise <- 1
reps <- 30

# The signal is in the first direction. The spiked tail is small in sum, but spread over many.
spectra <- list(Spiked = covariance_spiked(5, 1, 2 / p), "Power law" = covariance_power_law(2))
problem <- problem_linear(p = p, noise = noise, theta = as.numeric(1:p == 1))
sizes <- unique(round(n * c(0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 4)))
curve <- risk_curve(problem, over = list(n = sizes, covariance = spectra), reps = reps)
probes <- curve[curve$n == n, ]
largest <- curve[curve$n == max(sizes), ]
proxies <- sapply(spectra, function(spectrum) effective_ranks(spectrum(p), n)$variance_proxy)

# The formula is off by a term of order 1 / n. The proxy has unknown constants, so only its order
# counts.
checks <- rbind(
  theory_check(
    paste(names(spectra), "risk"),
    probes$theory,
    probes$risk,
    4 * probes$se + 2 * probes$theory / n
  ),
  theory_check(
    "Spiked variance at the largest n, against the noise",
    noise / 4,
    largest$variance[1],
    0,
    "is at most"
  ),
  theory_check(
    "Power-law variance at the largest n, against the noise",
    noise,
    largest$variance[2],
    0.15 * noise
  ),
  theory_check(
    "Effective-rank proxy: spiked, against power law",
    proxies[2],
    proxies[1],
    0,
    "is at most"
  )
)

figure <- autoplot(curve) +
  labs(colour = "Spectrum", subtitle = sprintf("Every fit interpolates: p = %d", p))
