#' @export
fit_plots.interpolearn_network <- function(fit) {
  regression <- fit$settings$loss$name == "squared" && ncol(fit$y) == 1
  c(
    surface_plot(fit),
    list(convergence = plot_convergence, slice = plot_slice),
    if (ncol(fit$x) == 2 && fit$shape$depth == 1) list(neurons = plot_neurons),
    if (has_surface(fit) && ncol(fit$x) == 1 && regression && fit$shape$parametrization == "ntk") {
      list(ensemble = plot_ensemble)
    }
  )
}

plot_slice <- function(fit, ...) {
  slice <- loss_slice(fit, ...)
  if (is.null(slice[["v"]])) {
    return(
      ggplot2::ggplot(slice, ggplot2::aes(.data$u, .data$loss)) +
        ggplot2::geom_line(colour = main_colour(), linewidth = 0.8) +
        plot_theme() +
        ggplot2::labs(x = "Distance in the parameters", y = "Loss")
    )
  }
  ggplot2::ggplot(slice, ggplot2::aes(.data$u, .data$v, z = .data$loss)) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$loss)) +
    ggplot2::geom_contour(colour = "white", linewidth = 0.2) +
    ggplot2::scale_fill_viridis_c() +
    plot_theme() +
    ggplot2::labs(x = "First direction", y = "Second direction", fill = "Loss")
}

# Each unit at |a| b, as a share of the largest, since the weights may grow without bound.
plot_neurons <- function(fit, ...) {
  check_no_dots(...)
  units <- seq_len(min(fit$shape$sizes[2], 500))
  iterations <- kept_iterations(max(fit$run$kept), NULL, 10)
  paths <- do.call(
    rbind,
    Map(
      function(theta, iteration) {
        layers <- layer_weights(fit$shape, theta)
        output <- layers[[2]][units, 1]
        places <- t(layers[[1]][1:2, units, drop = FALSE]) * abs(output)
        places <- places / max(sqrt(rowSums(places^2)))
        data.frame(
          iteration,
          unit = units,
          u = places[, 1],
          v = places[, 2],
          sign = ifelse(output > 0, "Positive", "Negative")
        )
      },
      network_iterates(fit, iterations, new_job()),
      iterations
    )
  )
  names <- paste("Weight of", design_names(fit$layout))
  ggplot2::ggplot(paths, ggplot2::aes(.data$u, .data$v, colour = .data$sign, group = .data$unit)) +
    ggplot2::geom_path(linewidth = 0.25, alpha = 0.5) +
    ggplot2::geom_point(data = paths[paths$iteration == max(iterations), ], size = 1.2) +
    ggplot2::coord_equal() +
    style_interpolearn() +
    ggplot2::labs(
      x = names[1],
      y = names[2],
      colour = "Output weight",
      caption = "Each unit's |a| b, over the largest. Dots: the end."
    )
}

plot_ensemble <- function(fit, networks = 10, level = 0.95, ...) {
  check_no_dots(...)
  settings <- fit$settings
  if (is_adaptive(settings) || settings$method == "normalized") {
    abort("unsupported", "The infinite ensemble follows gradient flow, which this method does not.")
  }
  job <- new_job()
  grid <- cbind(axis_grid(fit$x, 200, 0.15))
  others <- lapply(seq_len(check_count(networks, 0)), function(k) {
    run_network(fit, network_start(fit$shape), settings$limit, settings$limit, job)$iterates
  })
  thetas <- c(network_iterates(fit, NULL, job), unlist(others, recursive = FALSE))
  paths <- vapply(thetas, function(theta) c(network_outputs(fit$shape, theta, grid, job)), c(grid))
  infinite <- fit_kernel(fit$x, fit$y, network_kernel("ntk", fit$shape), intercept = FALSE)
  # Momentum speeds the flow by its memory.
  time <- settings$step *
    settings$limit /
    if (settings$method %in% c("gd", "sgd")) 1 else 1 - settings$momentum
  plot_band(
    fit,
    grid,
    fit_scores(infinite, grid, time = time, job = job),
    ensemble_spread(infinite, grid, time, FALSE, job),
    level,
    paths
  )
}
