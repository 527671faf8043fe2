# A fit with one of its vectors spoilt: in some values, its length, its shape or its type.
damage_at_random <- function(x) {
  pick <- function(values) values[[sample.int(length(values), 1)]]
  spoil <- function(x) {
    if (is.list(x) && length(x) > 0 && stats::runif(1) < 0.95) {
      kept <- attributes(x)
      x <- unclass(x)
      # The parts that are lists hold most of what the core reads.
      k <- sample.int(length(x), 1, prob = ifelse(vapply(x, is.list, NA), 3, 1))
      x[k] <- list(spoil(x[[k]]))
      return(`attributes<-`(x, kept))
    }
    if (!is.atomic(x) || length(x) == 0) {
      return(pick(list(NULL, 1, list())))
    }
    odd <- pick(list(
      NA,
      -1L,
      0L,
      1L,
      7L,
      -1000L,
      .Machine$integer.max,
      if (is.double(x)) pick(c(NaN, Inf, 1e300)) else 3L
    ))
    pick(list(
      replace(x, sample.int(length(x), 1), odd),
      replace(x, sample.int(length(x), 1), odd),
      replace(x, TRUE, odd),
      replace(x, TRUE, x[sample.int(length(x))]),
      if (is.matrix(x)) x[-1, , drop = FALSE] else x[-1],
      if (is.matrix(x)) cbind(x, x) else c(x, x),
      if (is.matrix(x)) t(x) else x[0],
      suppressWarnings(`storage.mode<-`(unclass(x), pick(c("integer", "double", "character"))))
    ))
  }
  spoil(x)
}
environment(damage_at_random) <- globalenv()
