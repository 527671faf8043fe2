# The core's product, which does not depend on R's BLAS for speed.
multiply <- function(a, b, job) cpp_centred_product(a, numeric(ncol(a)), b, job)

# A matrix cut into `count` blocks of equally many columns, such as one for each place on a path.
column_blocks <- function(x, count) {
  if (count == 1) {
    return(list(x))
  }
  width <- ncol(x) / count
  lapply(seq_len(count) - 1, function(k) x[, k * width + seq_len(width), drop = FALSE])
}
