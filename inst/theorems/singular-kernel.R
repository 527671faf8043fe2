n <- 16384
noise <- 0.25
reps <- 30

# A Lipschitz target in one dimension: beta = d = 1, and the rate is n^(-2/3).
problem <- problem_regression(f = function(x) 2 * abs(x - 0.5), noise = noise)
smoother <- function(x, y, exponent) {
  fit_nadaraya_watson(x, y, window_singular(exponent), 0.3 * nrow(x)^(-1 / 3))
}
curve <- risk_curve(
  problem,
  smoother,
  list(n = round(n / 4^(4:0)), exponent = c(0.25, 1)),
  reps = reps,
  test_size = 400
)

slope_of <- function(exponent) {
  part <- curve[curve$exponent == exponent, ]
  contrast <- (log(part$n) - mean(log(part$n))) / (4 * var(log(part$n)))
  c(slope = sum(contrast * log(part$risk)), se = sqrt(sum((contrast * part$se / part$risk)^2)))
}
inside <- slope_of(0.25)
outside <- slope_of(1)

# The small sizes are not yet at the limit, which costs the slope about 0.04.
margin <- 4 * inside[["se"]] + 0.04
checks <- rbind(
  theory_check("Largest training loss", 0, max(curve$train)),
  theory_check("Exponent of n", -2 / 3, inside[["slope"]], margin),
  theory_check("The same, as printed", -2 / (2 + 0.25), inside[["slope"]], margin, "differs from"),
  theory_check(
    "Exponent of n, for a window outside the theorem",
    -0.4,
    outside[["slope"]],
    0,
    "is at least"
  )
)

figure <- autoplot(curve, scale = "log")
