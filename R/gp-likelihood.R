# The marginal likelihood of a Gaussian process, and its maximum.

gp_spectrum <- function(fit, kernel, job) {
  cpp_kernel_spectrum(kernel, fit$x, fit$y, fit$settings$intercept, job)
}

gp_log_likelihood <- function(spectrum, amplitude, noise) {
  variances <- amplitude * spectrum$values + noise
  -sum(log(2 * pi * variances) + spectrum$coordinates^2 / variances) / 2
}

# Each evaluation costs O(n), once the kernel matrix is diagonal.
best_variances <- function(spectrum, amplitude, noise) {
  energy <- c(spectrum$coordinates)^2
  if (sum(energy) == 0) {
    # A constant outcome is likeliest with no variance at all.
    return(list(
      amplitude = if (amplitude == "ml") 1e-300 else amplitude,
      noise = if (noise == "ml") 0 else noise,
      log_likelihood = 0
    ))
  }
  scale <- max(mean(spectrum$values), .Machine$double.xmin)
  at <- function(power) {
    if (amplitude != "ml") {
      list(amplitude = amplitude, noise = if (noise == "ml") mean(energy) * 10^-power else noise)
    } else if (noise != "ml") {
      list(
        amplitude = if (noise == 0) {
          mean(energy / spectrum$values)
        } else {
          mean(energy) / scale * 10^(8 - power)
        },
        noise = noise
      )
    } else {
      ratio <- scale * 10^(4 - power)
      best <- mean(energy / (spectrum$values + ratio))
      list(amplitude = best, noise = best * ratio)
    }
  }
  likelihood <- function(variances) {
    gp_log_likelihood(spectrum, variances$amplitude, variances$noise)
  }
  best <- at(scan_and_refine(function(power) -likelihood(at(power)), seq(-2, 16, by = 0.5), 1e-7))
  c(best, log_likelihood = likelihood(best))
}

#' @importFrom stats logLik
#' @export
logLik.interpolearn_gp <- function(object, ...) {
  check_no_dots(...)
  check_fit(object)
  value <- gp_log_likelihood(
    gp_spectrum(object, core_kernel(object), new_job()),
    object$amplitude,
    object$noise
  )
  structure(
    value,
    df = object$estimated + object$settings$intercept,
    nobs = nrow(object$x),
    class = "logLik"
  )
}
