n <- 400
reps <- 6

data("Satellite", package = "mlbench", envir = environment())
problem <- problem_data(classes ~ ., Satellite, n = n)

# First more rounds in one model, until it all but interpolates; then more such models.
path <- data.frame(rounds = c(1, 2, 5, 10, 25, rep(100, 4)), ensembles = c(rep(1, 6), 2, 5, 10))
curve <- risk_curve(problem, fit_boost, path, intercept = FALSE, reps = reps)

data <- simulate(problem)
fit <- fit_boost(data$x, data$y, rounds = 100, ensembles = 10, intercept = FALSE)
parameters <- mapply(
  effective_parameters,
  rounds = path$rounds,
  ensembles = path$ensembles,
  MoreArgs = list(fit, head(data$x_test, 200))
)

# Settings share their data, so differences between them are paired.
losses <- matrix(replicates(curve)$risk, nrow(path))
rise <- losses[6, ] - losses[2, ]
fall <- losses[9, ] - losses[2, ]
checks <- rbind(
  theory_check("Training loss after 100 rounds", 0, curve$train[6], 1e-4),
  theory_check("Rise in loss from 2 rounds to 100", 0, mean(rise), 0, "is at least"),
  theory_check(
    "Change from 2 rounds to ten models of 100",
    -4 * sd(fall) / sqrt(reps),
    mean(fall),
    0,
    "is at most"
  ),
  theory_check(
    "Effective parameters of ten models, against one",
    parameters[6],
    parameters[9],
    0,
    "is at most"
  )
)

axes <- c("Along the path: rounds, then models", "Against effective parameters")
table <- data.frame(
  x = c(1:9, parameters),
  risk = curve$risk,
  axis = factor(rep(axes, each = 9), axes),
  count = ifelse(path$ensembles == 1, path$rounds, path$ensembles),
  phase = factor(
    ifelse(path$ensembles == 1, "More rounds", "More models"),
    c("More rounds", "More models")
  )
)
figure <- ggplot(table, aes(x, risk)) +
  geom_path(colour = "grey60") +
  geom_point(aes(colour = phase), size = 2.5) +
  geom_text(aes(label = count), table[table$axis == axes[1], ], vjust = -0.9, size = 3.5) +
  scale_x_continuous(breaks = function(limits) if (limits[2] > 15) pretty(limits)) +
  scale_y_continuous(expand = expansion(c(0.05, 0.1))) +
  facet_wrap("axis", scales = "free_x") +
  labs(x = NULL, y = "Test squared loss", colour = NULL) +
  style_interpolearn()
