#' The trajectory of a descent
#'
#' @param fit A fit from [fit_descent()]; or from [fit_network()], which has only the iteration and
#'   the loss.
#' @return A data frame with a row for each kept iteration, and for each output or classifier:
#' * `iteration`, and `output` if there are several;
#' * `loss`, and `log_loss`, which does not underflow;
#' * `norm`, of the slopes;
#' * `margin`, for a logistic or exponential loss: the least signed score over that norm;
#' * `distance` to the limit that theory gives for a method that stays in the row space. For the
#'   squared loss, and for Huber's if the data can be interpolated, that is the least-squares
#'   solution nearest the start. For separable classes it is the maximum margin, and the distance is
#'   between unit vectors. Otherwise it is `NA`. An intercept counts as the coefficient of its
#'   constant column;
#' * `bound`, for gradient descent and flow on the squared loss: the first distance times the
#'   contraction so far;
#' * `outside`: the norm of the slopes' part outside the row space.
#' @examples
#' tail(trajectory(fit_descent(matrix(rnorm(200), 10), rnorm(10))))
#' @export
trajectory <- function(fit) {
  check_fit(fit)
  if (inherits(fit, "interpolearn_network")) {
    return(fit$run$losses)
  }
  if (!inherits(fit, "interpolearn_descent")) {
    abort("unsupported", "Only {.fn fit_descent} and {.fn fit_network} have a trajectory.")
  }
  job <- new_job()
  space <- descent_space(fit, job)
  signed <- is_margin_loss(fit$settings$loss)
  outputs <- if (signed) output_names(fit)[positive_classes(fit)] else output_names(fit)
  tables <- lapply(seq_len(ncol(space$targets)), function(k) {
    slopes <- do.call(cbind, lapply(fit$run$iterates, function(model) model$slopes[, k]))
    levels <- vapply(fit$run$iterates, function(model) model$levels[k], 1)
    path <- rbind(
      slopes,
      if (fit$settings$intercept) (levels - rep_len(space$offsets, k)[k]) / space$constant
    )
    if (signed) {
      path <- sweep(path, 2, sqrt(colSums(path^2)), "/")
    }
    distance <- sqrt(colSums((path - descent_limit(fit, space, k, job))^2))
    norm <- sqrt(colSums(slopes^2))
    scores <- if (signed) linear_scores(fit, fit$x, list(slopes = slopes, levels = levels), job)
    vctrs::data_frame(
      iteration = fit$run$kept,
      output = if (length(outputs) > 1) outputs[k],
      loss = exp(fit$run$log_losses[, k]),
      log_loss = fit$run$log_losses[, k],
      norm = norm,
      margin = if (signed) {
        ifelse(norm > 0, apply(scores * space$targets[, k], 2, min) / norm, NA)
      } else {
        NA_real_
      },
      distance = replace(distance, is.nan(distance), NA),
      bound = distance[1] * contraction(fit$settings)^fit$run$kept,
      outside = sqrt(colSums(outside_space(fit, space, slopes, job)^2))
    )
  })
  do.call(rbind, tables)
}

descent_limit <- function(fit, space, k, job) {
  design <- space$reduced
  target <- space$targets[, k, drop = FALSE]
  lift <- function(values) {
    c(out_of_space(fit, space, values, job), if (fit$settings$intercept) values[ncol(design)])
  }
  if (ncol(design) == 0) {
    return(NA)
  }
  if (is_margin_loss(fit$settings$loss)) {
    margin <- cpp_max_margin(
      with_calls(kernel_linear()),
      design,
      numeric(ncol(design)),
      target,
      Inf,
      FALSE,
      job
    )
    return(if (margin$separable) lift(margin$weights) / sqrt(margin$squared_norms) else NA)
  }
  solution <- fit_linear(design, target, intercept = FALSE)
  if (fit$settings$loss$name == "huber" && !interpolates(solution)) {
    return(NA)
  }
  lift(coef(solution)) + c(space$outside[, k], if (fit$settings$intercept) 0)
}

# The factor by which each step shrinks the distance to the limit, at worst.
contraction <- function(settings) {
  if (settings$loss$name != "squared" || settings$batch > 0) {
    return(NA)
  }
  switch(
    settings$method,
    gd = max(abs(1 - settings$step * c(settings$least, settings$largest))),
    flow = exp(-settings$step * settings$least),
    NA
  )
}

#' @export
fit_plots.interpolearn_descent <- function(fit) {
  planar <- ncol(fit$x) == 2 && ncol(descent_targets(fit)) == 1
  c(
    list(convergence = plot_convergence),
    if (planar) list(path = plot_descent_path),
    surface_plot(fit)
  )
}

plot_convergence <- function(fit, ...) {
  check_no_dots(...)
  path <- trajectory(fit)
  kinds <- c(loss = "Loss", distance = "Distance to the limit", bound = "Its bound")
  kinds <- kinds[names(kinds) %in% names(path)]
  table <- vctrs::data_frame(
    iteration = rep(path$iteration, length(kinds)),
    output = rep(path[["output"]], length(kinds)),
    value = unlist(path[names(kinds)], use.names = FALSE),
    kind = factor(rep(kinds, each = nrow(path)), kinds)
  )
  table <- table[which(table$iteration > 0 & table$value > 0), ]
  has_line <- anyDuplicated(table[intersect(c("kind", "output"), names(table))]) > 0
  ggplot2::ggplot(table, ggplot2::aes(.data$iteration, .data$value, colour = .data$kind)) +
    (if (has_line) ggplot2::geom_line(linewidth = 0.8) else ggplot2::geom_point()) +
    ggplot2::scale_x_log10(labels = plain_numbers) +
    ggplot2::scale_y_log10() +
    (if (!is.null(path[["output"]])) ggplot2::facet_wrap("output")) +
    style_interpolearn() +
    ggplot2::labs(x = "Iteration", y = NULL, colour = NULL)
}

# With the least-squares solutions, which are a line if the rows span one direction only.
plot_descent_path <- function(fit, ...) {
  check_no_dots(...)
  job <- new_job()
  space <- descent_space(fit, job)
  point <- function(values) data.frame(u = values[1], v = values[2])
  path <- do.call(rbind, lapply(fit$run$iterates, function(model) point(model$slopes)))
  limit <- descent_limit(fit, space, 1, job)[1:2]
  line <- function(through, along, label) {
    ends <- through +
      outer(along / sqrt(sum(along^2)), c(-1, 1)) * max(abs(unlist(path)), abs(through))
    ggplot2::geom_line(
      ggplot2::aes(linetype = label),
      data.frame(u = ends[1, ], v = ends[2, ]),
      colour = "grey40"
    )
  }
  theory <- if (anyNA(limit)) {
    NULL
  } else if (is_margin_loss(fit$settings$loss)) {
    line(c(0, 0), limit, "Direction of the maximum margin")
  } else {
    list(
      if (space$rank == 1) {
        line(limit, c(-1, 1) * rev(out_of_space(fit, space, 1, job)), "Least-squares solutions")
      },
      ggplot2::geom_point(
        ggplot2::aes(shape = "Solution nearest the start"),
        point(limit),
        size = 4
      ),
      ggplot2::scale_shape_manual(NULL, values = 4)
    )
  }
  names <- design_names(fit$layout)
  ggplot2::ggplot(path, ggplot2::aes(.data$u, .data$v)) +
    theory +
    ggplot2::geom_path(colour = main_colour()) +
    ggplot2::geom_point(colour = main_colour(), size = 1.2) +
    ggplot2::coord_equal() +
    plot_theme() +
    ggplot2::labs(
      x = paste("Coefficient of", names[1]),
      y = paste("Coefficient of", names[2]),
      linetype = NULL
    )
}
