condition <- 10

# The Hessian is diag(1, condition), and the minimum is at (-1, -1 / condition).
hessian <- c(1, condition)
x <- diag(sqrt(2 * hessian))
y <- c(x %*% (-1 / hessian))
descend <- function(...) fit_descent(x, y, start = c(1, 1), intercept = FALSE, ...)
plain <- descend(step = "optimal", iterations = 30)
damped <- descend(method = "newton", step = 0.3, iterations = 30)
one_step <- unname(coef(descend(method = "newton", iterations = 1)))
distances <- function(fit) trajectory(fit)$distance

checks <- rbind(
  theory_check(paste("One full step, coefficient", 1:2), -1 / hessian, one_step, 1e-12),
  theory_check(
    "The second, as printed",
    -condition * (condition + 1),
    one_step[2],
    1,
    "differs from"
  ),
  theory_check(
    "Contraction of a step of 0.3",
    0.7,
    distances(damped)[2] / distances(damped)[1],
    1e-12
  ),
  theory_check(
    "Contraction of the best gradient step",
    (condition - 1) / (condition + 1),
    distances(plain)[2] / distances(plain)[1],
    1e-12
  )
)

path <- function(fit, method) {
  data.frame(t(sapply(0:30, function(t) coef(fit, iteration = t))), method)
}
table <- rbind(path(plain, "Gradient descent, best step"), path(damped, "Newton, step 0.3"))
figure <- ggplot(table, aes(x1, x2, colour = method)) +
  geom_path() +
  geom_point() +
  style_interpolearn() +
  labs(x = "First coefficient", y = "Second coefficient", colour = NULL)
