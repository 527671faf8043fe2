#' The kernels of infinitely wide networks
#'
#' For a fully connected network in the NTK parametrisation of [fit_network()]. At initialisation
#' its output is a Gaussian process, whose covariance K is `kernel_nngp()`. Under gradient flow it
#' moves as kernel regression on \eqn{\Theta}, which is `kernel_ntk()`. Both start from
#' \eqn{\sigma_w^2 x'z / d + \sigma_b^2}, and each hidden layer makes \deqn{K \leftarrow \sigma_w^2
#' E f(u) f(v) + \sigma_b^2, \quad \Theta \leftarrow K + \sigma_w^2 E f'(u) f'(v)\, \Theta,}{ K <-
#' sigma_w^2 E f(u) f(v) + sigma_b^2 and Theta <- K + sigma_w^2 E f'(u) f'(v) Theta,} where (u, v)
#' is Gaussian with the covariance K of the layer before.
#'
#' The expectations have closed forms, except for `"tanh"` and your own function. Those go by
#' quadrature and a Hermite series: to about eight digits for a smooth function on inputs of order
#' 1, and to about two for one with a kink, or on inputs so large that it looks like a step.
#'
#' @param depth A whole number of hidden layers.
#' @param activation `"relu"`, `"leaky_relu"`, `"abs"`, `"erf"`, `"tanh"`, or a vectorised function.
#' @param sigma_w,sigma_b Numbers: the scales of the weights and the biases.
#' @param slope A number: the slope of `"leaky_relu"` below zero.
#' @return A kernel, for [kernel_matrix()], [fit_kernel()] and the rest.
#' @examples
#' kernel_matrix(kernel_ntk(depth = 2), rbind(c(1, 0, 0), c(0.6, 0.8, 0)))
#' @export
kernel_ntk <- function(
  depth = 1,
  activation = "relu",
  sigma_w = sqrt(2),
  sigma_b = 0.1,
  slope = 0.1
) {
  network_kernel("ntk", architecture(depth, activation, sigma_w, sigma_b, slope))
}

#' @rdname kernel_ntk
#' @export
kernel_nngp <- function(
  depth = 1,
  activation = "relu",
  sigma_w = sqrt(2),
  sigma_b = 0.1,
  slope = 0.1
) {
  network_kernel("nngp", architecture(depth, activation, sigma_w, sigma_b, slope))
}

architecture <- function(depth, activation, sigma_w, sigma_b, slope) {
  list(
    depth = check_count(depth, 0, 10000),
    activation = check_activation(activation, slope),
    sigma_w = check_number(sigma_w, 0, above = TRUE),
    sigma_b = check_number(sigma_b, 0)
  )
}

network_kernel <- function(type, architecture) {
  do.call(
    new_kernel,
    c(list(type, toupper(type)), architecture[c("depth", "activation", "sigma_w", "sigma_b")])
  )
}
