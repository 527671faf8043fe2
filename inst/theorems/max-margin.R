iterations <- 1e6

x <- rbind(c(1, 2), c(2, -0.5), c(3, 3), c(4, -1), c(-1, -3), c(-3, 0))
y <- c(1, 1, 1, 1, -1, -1)
w <- unname(coef(fit_max_margin(x, y, intercept = FALSE)))
soft <- unname(coef(fit_max_margin(x, y, intercept = FALSE, cost = 1)))
dual <- coef(fit_max_margin(x, y, intercept = FALSE), "dual")
descend <- function(method) fit_descent(x, y, "logistic", method, iterations, intercept = FALSE)
plain <- descend("gd")
paths <- list(
  "Gradient descent" = trajectory(plain),
  Normalised = trajectory(descend("normalized"))
)
growth <- unname(coef(plain) - coef(plain, iteration = round(iterations / 10))) / log(10)
late <- paths[[1]][paths[[1]]$iteration >= iterations / 100, ]
scaled <- log(late$iteration) * late$distance
spread <- function(values) max(values) / min(values)

checks <- rbind(
  theory_check(paste("Weight", 1:2, "of the maximum margin"), c(5, 2) / 9, w, 1e-12),
  theory_check("Distance to the soft margin of a large cost", 0, sqrt(sum((soft - w)^2)), 1e-12),
  theory_check("Largest dual weight off the margin", 0, max(abs(dual[y * x %*% w > 1 + 1e-9]))),
  theory_check(paste("Growth of coefficient", 1:2, "with log t"), w, growth, 0.02),
  theory_check(
    "Largest over least t * loss, over two decades",
    1,
    spread(late$iteration * late$loss),
    0.1
  ),
  theory_check(
    "Growth of log(t) * direction error there",
    1,
    scaled[length(scaled)] / scaled[1],
    0,
    "is at most"
  ),
  theory_check(
    "Fall of that error; a rate of t^(-1/4) would give",
    100^0.25,
    spread(late$distance),
    0,
    "is at most"
  ),
  theory_check(
    "Direction error of the normalised steps",
    0,
    tail(paths[[2]]$distance, 1),
    100 / iterations
  )
)

table <- do.call(rbind, Map(cbind, paths, method = names(paths)))
figure <- ggplot(table[table$iteration > 0, ], aes(iteration, distance, colour = method)) +
  geom_line(linewidth = 0.8) +
  scale_x_log10() +
  scale_y_log10() +
  style_interpolearn() +
  labs(x = "Iteration", y = "Distance between the directions", colour = NULL)
