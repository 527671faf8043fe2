#include <algorithm>
#include <cmath>

#include "glue.h"
#include "linalg/spectrum.h"
#include "linalg/triangular.h"
#include "support/memory.h"

using namespace interpolearn;

// The eigenvalues of a symmetric matrix, and the coordinates of b's columns in its eigenvectors.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_spectrum(const Rcpp::NumericMatrix& a, const Rcpp::NumericMatrix& b,
                        const Rcpp::List& job) {
  const ConstView square = view(a), sides = view(b);
  Spectrum result;
  run_job(job, 10 * std::pow(real(square.rows), 3), [&] {
    require_doubles(real(square.rows) * real(2 * square.rows + 4 * sides.cols),
                    "Use a smaller matrix.");
    result = spectrum(Matrix::copy_of(square), sides);
  });
  return Rcpp::List::create(Rcpp::Named("values") = result.values,
                            Rcpp::Named("coordinates") = to_r(result.coordinates));
}

// The lower Cholesky factor; empty if the matrix is not positive definite.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_cholesky(const Rcpp::NumericMatrix& a, const Rcpp::List& job) {
  const ConstView square = view(a);
  Matrix lower;
  run_job(job, std::pow(real(square.rows), 3), [&] {
    require_doubles(3 * real(square.rows) * real(square.rows), "Use a smaller matrix.");
    lower = Matrix::copy_of(square);
    for (Index j = 0; j < lower.cols; ++j) std::fill_n(lower.col(j), j, 0.0);
    if (!cholesky(lower)) lower = Matrix();
  });
  return to_r(lower);
}
