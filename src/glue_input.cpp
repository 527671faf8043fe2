#include <algorithm>
#include <cmath>
#include <numeric>

#include "glue.h"
#include "linalg/kernels.h"
#include "support/parallel.h"

using namespace interpolearn;

// The position, from 1, of the first value that is NA, NaN or infinite; 0 if there is none.
// [[Rcpp::export(rng = false)]]
double cpp_first_nonfinite(const Rcpp::NumericVector& values) {
  const double* first = values.begin();
  const double* last = values.end();
  if (std::isfinite(kernels().dot(first, first, last - first))) return 0;
  const double* found = std::find_if(first, last, [](double v) { return !std::isfinite(v); });
  return found == last ? 0 : real(found - first + 1);
}

// The least and the greatest value of each column.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_column_ranges(const Rcpp::NumericMatrix& x) {
  const ConstView xs = view(x);
  Rcpp::NumericMatrix ranges(2, x.ncol());
  for (int j = 0; j < x.ncol(); ++j) {
    const auto [low, high] = extremes(xs.col(j), xs.rows);
    ranges(0, j) = low;
    ranges(1, j) = high;
  }
  return ranges;
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_column_means(const Rcpp::NumericMatrix& x, const Rcpp::List& job) {
  const ConstView xs = view(x);
  Vector means(xs.cols);
  run_job(job, real(xs.rows) * real(xs.cols), [&] {
    parallel_each(xs.cols, xs.rows, [&](Index j) {
      means[j] = static_cast<double>(std::accumulate(xs.col(j), xs.col(j + 1), 0.0L) / xs.rows);
    });
  });
  return means;
}

// Vectors side by side, each as `widths` columns. One that is `coded` holds the place, from 1, of
// the indicator that is set in each row.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_join_columns(const Rcpp::List& blocks, const Rcpp::IntegerVector& widths,
                                     int rows, const Rcpp::LogicalVector& coded) {
  const auto require = [](bool condition) {
    if (!condition) Rcpp::stop("The columns do not match their description.");
  };
  require(widths.size() == blocks.size() && coded.size() == blocks.size());
  require(std::all_of(widths.begin(), widths.end(), [](int width) { return width >= 0; }));
  Rcpp::NumericMatrix result =
      blank_matrix(rows, std::accumulate(widths.begin(), widths.end(), Index{0}));
  MatrixView rest = writable(result);
  for (R_xlen_t j = 0; j < blocks.size(); ++j) {
    const Rcpp::NumericVector values = blocks[j];
    const Index width = widths[j];
    require(values.size() == rows * (coded[j] != 0 ? 1 : width));
    if (coded[j] == 0) {
      std::copy(values.begin(), values.end(), rest.data);
    } else {
      std::fill_n(rest.data, rows * width, 0.0);
      const double* codes = values.begin();
      for (Index i = 0; i < rows; ++i) {
        if (codes[i] >= 1 && codes[i] <= real(width)) {
          rest(i, static_cast<Index>(codes[i]) - 1) = 1;
        } else {
          for (Index k = 0; k < width; ++k) rest(i, k) = NA_REAL;
        }
      }
    }
    rest = rest.corner(0, width);
  }
  return result;
}
