#' The Marchenko-Pastur law
#'
#' The limit of the eigenvalues of \eqn{X'X / n}, for an n x p matrix of independent entries of
#' variance 1, as p / n tends to `gamma`. Between \eqn{a, b = (1 \mp \sqrt\gamma)^2}{
#' a, b = (1 -+ sqrt(gamma))^2} it has the density
#' \deqn{\frac{\sqrt{(b - x)(x - a)}}{2\pi\gamma x}.}{sqrt((b - x)(x - a)) / (2 pi gamma x).}
#' When `gamma > 1` it also has an atom of mass `1 - 1 / gamma` at zero, where `dmp()` is `Inf`.
#'
#' `stieltjes_mp()` is the mean of \eqn{1 / (x - z)}, atom included.
#'
#' @param x,q Numbers.
#' @param p Probabilities.
#' @param n The number of draws, or a vector of that length.
#' @param z Real or complex numbers. On the real line inside the support, the result is `NaN`.
#' @param gamma Positive numbers.
#' @param log,log.p,lower.tail `TRUE` or `FALSE`, as for [stats::dnorm()].
#' @return A vector as long as the longest argument; the others are recycled.
#' @examples
#' pmp(c(0, 1, 4), gamma = 2)
#' qmp(0.5, gamma = 1)
#' mean(1 / (rmp(1e4, 2) + 0.3))
#' stieltjes_mp(-0.3, 2)
#' @export
dmp <- function(x, gamma, log = FALSE) {
  log <- check_flag(log)
  over_mp(x, gamma, function(x, gamma) {
    density <- sqrt(pmax(mp_point(pi, gamma) - x, 0)) *
      sqrt(pmax(x - mp_point(0, gamma), 0)) /
      (2 * pi * gamma * x)
    density[is.infinite(x) | x < 0] <- 0
    density[x == 0] <- ifelse(gamma[x == 0] >= 1, Inf, 0)
    if (log) base::log(density) else density
  })
}

#' @rdname dmp
#' @export
pmp <- function(q, gamma, lower.tail = TRUE, log.p = FALSE) {
  lower <- check_flag(lower.tail)
  log <- check_flag(log.p)
  over_mp(q, gamma, function(q, gamma) {
    above <- sqrt(pmax(q - mp_point(0, gamma), 0))
    below <- sqrt(pmax(mp_point(pi, gamma) - q, 0))
    p <- mp_tail(2 * if (lower) atan2(above, below) else atan2(below, above), gamma, lower)
    p[q < 0] <- !lower
    p[below == 0] <- lower
    if (log) base::log(p) else p
  })
}

#' @rdname dmp
#' @export
qmp <- function(p, gamma, lower.tail = TRUE, log.p = FALSE) {
  lower <- check_flag(lower.tail)
  log <- check_flag(log.p)
  over_mp(p, gamma, function(p, gamma) {
    if (log) {
      p <- exp(p)
    }
    angle <- rep(pi / 2, length(p))
    for (halving in 2:56) {
      angle <- angle + ifelse(mp_tail(angle, gamma, lower) < p, pi, -pi) / 2^halving
    }
    angle[p == 0] <- 0
    angle[p == 1] <- pi
    x <- mp_point(if (lower) angle else pi - angle, gamma)
    x[gamma > 1 & if (lower) p <= mp_atom(gamma) else p >= 1 / gamma] <- 0
    if (any(p < 0 | p > 1)) {
      warning("NaNs produced", call. = FALSE)
    }
    replace(x, p < 0 | p > 1, NaN)
  })
}

#' @rdname dmp
#' @export
rmp <- function(n, gamma) {
  n <- if (!missing(n) && length(n) > 1) length(n) else check_count(n, 0)
  gamma <- rep_len(check_numbers(gamma, 0, above = TRUE), n)
  x <- numeric(n)
  # A uniform angle is accepted half of the time.
  open <- which(stats::runif(n) >= mp_atom(gamma))
  while (length(open) > 0) {
    angle <- stats::runif(length(open), 0, pi)
    x[open] <- mp_point(angle, gamma[open])
    open <- open[stats::runif(length(open)) * x[open] > pmax(gamma[open], 1) * sin(angle)^2]
  }
  x
}

#' @rdname dmp
#' @export
stieltjes_mp <- function(z, gamma) {
  over_mp(z, gamma, complex = TRUE, function(z, gamma) {
    # This product of roots has its cut on the support, and grows like z.
    root <- sqrt(z - mp_point(0, gamma) + 0i) * sqrt(z - mp_point(pi, gamma) + 0i)
    b <- 1 - gamma - z
    m <- ifelse(Mod(b - root) >= Mod(b + root), 2 / (b - root), (b + root) / (2 * gamma * z))
    m[is.infinite(z)] <- 0
    m[z == 0 & gamma >= 1] <- Inf
    if (is.complex(z)) m else ifelse(Im(root) == 0 | is.infinite(z), Re(m), NaN)
  })
}

# Applies `compute` as R's own distributions would: recycled, keeping NA and the shape of `x`.
over_mp <- function(x, gamma, compute, complex = FALSE, arg = deparse(substitute(x))) {
  if (!(is.numeric(x) || is.logical(x) || (complex && is.complex(x)))) {
    abort("argument", "{.arg {arg}} must be numbers, not {describe_value(x)}.")
  }
  gamma <- check_numbers(gamma, 0, above = TRUE)
  size <- if (length(x) > 0) max(length(x), length(gamma)) else 0
  result <- rep_len(x + 0, size)
  known <- !is.na(result)
  result[known] <- compute(result[known], rep_len(gamma, size)[known])
  if (size == length(x)) {
    attributes(result) <- attributes(x)
  }
  result
}

# The support as the image of an angle in [0, pi], in which the density is smooth.
mp_point <- function(angle, gamma) (1 - sqrt(gamma))^2 + 4 * sqrt(gamma) * sin(angle / 2)^2

mp_atom <- function(gamma) pmax(0, 1 - 1 / gamma)

# The mass within `angle` of the lower edge, with the atom, or of the upper edge.
mp_tail <- function(angle, gamma, lower) {
  side <- if (lower) 1 else -1
  r <- sqrt(pmin(gamma, 1 / gamma))
  turn <- atan2(r * sin(angle), 1 - side * r * cos(angle))
  mass <- (pmin(gamma, 1) * angle + side * (sqrt(gamma) * sin(angle) - abs(1 - gamma) * turn)) /
    (pi * gamma)
  pmin(pmax(mass, 0) + lower * mp_atom(gamma), 1)
}
