# Installs what is missing, and draws double descent to double-descent.png.
script <- gsub(
  "~+~",
  " ",
  sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)),
  fixed = TRUE
)
root <- normalizePath(file.path(dirname(script), ".."))
source(file.path(root, "tools", "setup.R"))
set_up(root, also = "modeldata")

library(interpolearn)
set.seed(1)

widths <- sort(c(seq(10, 800, by = 10), 194, 198, 202, 206))
simulated <- risk_curve(problem_linear(n = 200, signal = 5), over = list(p = widths), reps = 50)

meats <- modeldata::meats
meats <- meats[!duplicated(meats[1:100]), ]
real <- risk_curve(
  problem_data(meats[1:100], meats$fat),
  over = list(n = seq(5, 175, 2)),
  reps = 200
)

panels <- list(
  autoplot(simulated) +
    ggplot2::labs(
      title = "Simulated",
      subtitle = "Minimum-norm least squares on 200 rows; signal 5, noise 1"
    ),
  autoplot(real) +
    ggplot2::labs(title = "Real data", subtitle = "Fat in meat, from 100 near-infrared absorbances")
)
output <- file.path(getwd(), "double-descent.png")
grDevices::png(output, width = 14, height = 6, units = "in", res = 110)
for (i in 1:2) {
  print(panels[[i]], vp = grid::viewport(x = i / 2 - 0.25, width = 0.49))
}
invisible(grDevices::dev.off())
cat("Wrote", output, "\n")
