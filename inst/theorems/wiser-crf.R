n <- 64
reps <- 400

wiser <- function(f, over, reps) {
  risk_curve(
    problem_regression(d = 2, f = f, noise = 0),
    fit_forest,
    over,
    split = "centered",
    trees = Inf,
    reps = reps,
    test_size = 200
  )
}

# For a constant the derivatives vanish, and only the bound's last term is left.
constant <- wiser(1, list(n = n), reps)
printed <- 2 * n^(-1 / log(2))
mended <- n^(-1 / (2 * log(2)))

sizes <- list(n = 2^seq(4, 12, by = 2))
curves <- rbind("f = 1" = wiser(1, sizes, 40), "f = mean of x" = wiser(rowMeans, sizes, 40))
sloped <- curves$risk[curves$learner == "f = mean of x"]

checks <- rbind(
  theory_check("Risk for a constant", constant$theory, constant$risk, 4 * constant$se),
  theory_check(
    "The same, against the printed bound",
    printed + 4 * constant$se,
    constant$risk,
    0,
    "is at least"
  ),
  theory_check("The same, against the mended bound", mended, constant$risk, 0, "is at most"),
  theory_check("Risk at n = 4096 over that at n = 16", 0.05, sloped[5] / sloped[1], 0, "is at most")
)

figure <- autoplot(curves, scale = "log")
