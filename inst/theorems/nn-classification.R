n <- 500
reps <- 50

# The class is 1 with the same probability a everywhere, so the Bayes error is 1 - a.
a <- seq(0.5, 1, by = 0.05)
curve <- risk_curve(problem_classification(n, d = 2), fit_knn, list(prob = a), reps = reps)
gap <- curve$error - (1 - a)
margin <- 4 * sd(replicates(curve[3, ])$error) / sqrt(reps)

checks <- rbind(
  theory_check("Error rate at a = 0.6", 2 * 0.6 * 0.4, curve$error[3], margin),
  theory_check("Its gap to the Bayes error", 0.4 * 0.2, gap[3], margin),
  theory_check("The gap, as printed", 0.6 * 0.4, gap[3], margin, "differs from")
)

figure <- ggplot(data.frame(a, gap), aes(a, gap)) +
  geom_function(aes(colour = "(1 - a)(2a - 1)"), fun = function(a) (1 - a) * (2 * a - 1)) +
  geom_function(aes(colour = "a(1 - a), as printed"), fun = function(a) a * (1 - a)) +
  geom_point(size = 2) +
  labs(
    x = "Probability of the likelier class, a",
    y = "Error above the Bayes error",
    colour = NULL
  ) +
  style_interpolearn()
