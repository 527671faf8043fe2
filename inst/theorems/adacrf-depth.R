n <- 4096
d <- 2

depths_at <- function(n) {
  data <- simulate(problem_regression(n, d))
  fit <- fit_forest(data$x, data$y, "adaptive", trees = 10, domain = c(0, 1))
  c(leaf_depths(fit, simulate(problem_regression(1000, d))$x))
}
sizes <- ceiling(n / c(64, 8, 1))
depths <- lapply(sizes, depths_at)

# The window of the lemma, with alpha = 1/2.
covered <- function(centre) mean(abs(depths[[3]] - centre) <= sqrt(centre))
checks <- rbind(
  theory_check(
    "Share of depths in the window, in base 2",
    0.98,
    covered(log2(n)),
    0,
    "is at least"
  ),
  theory_check("The same, with natural logarithms", 0.6, covered(log(n)), 0, "is at most"),
  theory_check("Mean depth", log2(n), mean(depths[[3]]), 0.5)
)

table <- data.frame(depth = unlist(depths), n = factor(rep(sizes, lengths(depths))))
figure <- ggplot(table, aes(depth, after_stat(prop), fill = n, group = n)) +
  geom_bar(position = position_dodge(preserve = "single")) +
  geom_vline(xintercept = log2(sizes), linetype = "dotted") +
  labs(x = "Depth of a query's leaf", y = "Share", caption = "The dotted lines are log2(n).") +
  style_interpolearn()
