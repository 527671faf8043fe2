n <- 1000
reps <- 10

data("Satellite", package = "mlbench", envir = environment())
problem <- problem_data(classes ~ ., Satellite, n = n)

# First more leaves in one tree, until it interpolates; then more such trees.
path <- data.frame(
  max_leaves = c(2, 5, 10, 20, 50, 100, rep(Inf, 5)),
  trees = c(rep(1, 7), 2, 5, 10, 20)
)
curve <- risk_curve(problem, fit_forest, path, reps = reps)

# The same models, measured by the variance of their predictions on new rows.
parameters <- rowMeans(sapply(simulate(problem, 3), function(data) {
  fit <- fit_forest(data$x, data$y, trees = 20)
  mapply(
    effective_parameters,
    max_leaves = path$max_leaves,
    trees = path$trees,
    MoreArgs = list(fit, head(data$x_test, 500))
  )
}))

first <- which.min(curve$risk[1:7])
checks <- rbind(
  theory_check("Training loss of one full tree", 0, curve$train[7]),
  theory_check(
    "One full tree, against the best smaller one",
    curve$risk[first] + 4 * curve$se[7],
    curve$risk[7],
    0,
    "is at least"
  ),
  theory_check(
    "Twenty full trees, against the same",
    curve$risk[first] - 4 * curve$se[first],
    curve$risk[11],
    0,
    "is at most"
  ),
  theory_check(
    "Effective parameters of twenty trees, against one",
    parameters[7],
    parameters[11],
    0,
    "is at most"
  )
)

axes <- c("Along the path: leaves, then trees", "Against effective parameters")
table <- data.frame(
  x = c(1:11, parameters),
  risk = curve$risk,
  axis = factor(rep(axes, each = 11), axes),
  count = ifelse(path$trees == 1, sub("Inf", "all", path$max_leaves), path$trees),
  phase = ifelse(path$trees == 1, "More leaves", "More trees")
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
