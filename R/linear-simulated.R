# Ridge on a simulated linear problem, with the noise integrated out, and its theory.

simulated_linear_plan <- function(sweep) {
  table <- linear_table(sweep)
  given <- function(name) lapply(sweep$cases, `[[`, name)
  isotropic <- all(vapply(given("covariance"), is.null, NA))
  list(
    run = function(key, replicates, job) simulated_linear_draws(sweep, table, key, replicates, job),
    theory = linear_theory,
    quiet = table$noise == 0,
    bidiagonal = isotropic && all(table$design == "gaussian"),
    coarse = if (!isotropic || any(vapply(given("theta"), is.function, NA))) "p"
  )
}

# The settings in groups that share a geometry.
geometry_groups <- function(sweep) {
  group_rows(sweep$settings[intersect(c("p", "covariance", "theta"), names(sweep$settings))])
}

# For each setting: its shape and design; the `scale` of the signal, its variance `seen` and
# `unexplained`; and the `noise`, which includes the latter.
linear_strengths <- function(sweep) {
  strengths <- matrix(
    0,
    4,
    length(sweep$cases),
    dimnames = list(c("scale", "unexplained", "seen", "norm"), NULL)
  )
  for (rows in geometry_groups(sweep)) {
    cases <- unique(sweep$case[rows])
    geometry <- linear_geometry(sweep$cases[[cases[1]]])
    for (case in cases) {
      strength <- linear_strength(geometry, sweep$cases[[case]])
      strengths[, case] <- c(
        strength,
        strength[["scale"]] * c(geometry$seen, mean(geometry$direction^2) * sweep$cases[[case]]$p)
      )
    }
  }
  table <- data.frame(lapply(
    rlang::set_names(c("n", "p", "noise", "design", "df")),
    problem_values,
    sweep = sweep
  ))
  table <- cbind(table, t(strengths[, sweep$case, drop = FALSE]))
  table$noise <- table$noise + table$unexplained
  table
}

# The same, with the penalty.
linear_table <- function(sweep) {
  table <- linear_strengths(sweep)
  lambda <- learner_values(sweep, "lambda", 0)
  optimal <- vapply(lambda, is.character, NA)
  table$lambda <- optimal_penalty(table$p / table$n, table$norm, table$noise)
  if (!all(optimal)) {
    table$lambda[!optimal] <- check_numbers(unlist(lambda[!optimal]), 0, arg = "lambda")
  }
  table
}

simulated_linear_draws <- function(sweep, table, key, replicates, job) {
  parts <- c("bias", "variance", "train_signal", "train_noise", "norm_signal", "norm_noise")
  unit <- rlang::rep_named(parts, list(matrix(0, nrow(table), length(replicates))))
  shapes <- table[c("n", "p", "lambda")]
  bidiagonal <- sweep$options$sampler == "bidiagonal"
  groups <- if (bidiagonal) list(seq_len(nrow(table))) else nested_groups(sweep, table)
  for (g in seq_along(groups)) {
    rows <- groups[[g]]
    part <- part_of_job(job, length(replicates) * (g - 1) / length(groups), 1 / length(groups))
    measured <- measure_shapes(shapes[rows, ], parts, function(distinct) {
      if (bidiagonal) {
        return(cpp_bidiagonal_curve(distinct, key, replicates, part))
      }
      widest <- sweep$cases[[sweep$case[rows[which.max(table$p[rows])]]]]
      geometry <- linear_geometry(widest)
      law <- design_law(widest$design, widest$df, geometry$covariance)
      cpp_simulated_curve(
        distinct,
        law,
        rep_len(geometry$direction, widest$p),
        key,
        replicates,
        part
      )
    })
    for (name in parts) {
      unit[[name]][rows, ] <- measured[[name]]
    }
  }
  signal <- if (bidiagonal) table$seen else table$scale
  bias <- table$unexplained + signal * unit$bias
  list(
    risk = bias + table$noise * unit$variance,
    bias = bias,
    variance = table$noise * unit$variance,
    train = signal * unit$train_signal + table$noise * unit$train_noise,
    norm = sqrt(signal * unit$norm_signal + table$noise * unit$norm_noise)
  )
}

# Groups of settings whose designs and coefficients are leading parts of the widest.
nested_groups <- function(sweep, table) {
  alone <- vapply(
    sweep$cases,
    function(case) !is.null(case$covariance) || is.function(case$theta),
    NA
  )
  keys <- sweep$settings[intersect(c("design", "df", "covariance", "theta"), names(sweep$settings))]
  keys$p <- table$p * alone[sweep$case]
  group_rows(keys)
}

linear_theory <- function(sweep) {
  table <- linear_table(sweep)
  unit <- isotropic_ridge(table$p / table$n, table$lambda)
  bias <- table$seen * unit$bias
  variance <- unit$variance
  exact <- table$design == "gaussian" & table$lambda == 0
  rank <- table$p
  for (rows in geometry_groups(sweep)) {
    case <- sweep$cases[[sweep$case[rows[1]]]]
    if (is.null(case$covariance)) {
      next
    }
    geometry <- linear_geometry(case)
    spectrum <- covariance_spectrum(geometry$covariance, geometry$direction)
    general <- spectral_ridge(spectrum, table$n[rows], table$lambda[rows])
    bias[rows] <- table$scale[rows] * general$bias
    variance[rows] <- general$variance
    # Least squares does not see the covariance, until it has to choose among interpolators.
    rank[rows] <- sum(spectrum$values > 0)
    spherical <- length(unique(spectrum$values)) == 1
    exact[rows] <- exact[rows] & rank[rows] > 0 & (rank[rows] <= table$n[rows] | spherical)
  }
  variance[exact] <- inverse_wishart_trace(table$n, rank)[exact]
  theory <- risk_table(table$unexplained + bias, times(table$noise, variance))
  theory$kind <- ifelse(exact, "exact", "asymptotic")
  # The limit needs a fourth moment.
  theory[table$design == "t" & table$df <= 4, ] <- NA
  theory
}
