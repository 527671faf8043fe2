#include "linear/weighted.h"

#include <algorithm>

#include "linalg/products.h"
#include "linear/gram_inverse.h"
#include "linear/linear_model.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

Matrix scaled_rows(ConstView x, const double* scales) {
  Matrix result(x.rows, x.cols);
  parallel_each(x.cols, x.rows, [&](Index j) {
    std::copy_n(x.col(j), x.rows, result.col(j));
    kernels().scale_each(scales, result.col(j), x.rows);
  });
  return result;
}

}  // namespace

// A tile of rows at a time, which stays in the cache. A small result is shared out by rows, and a
// large one by its own tiles.
Matrix weighted_gram(ConstView x, const double* weights) {
  constexpr Index kRows = 512;
  const Index tiles = ceil_div(x.rows, kRows);
  const Index shares = x.cols > 512 ? 1 : std::clamp(tiles / 2, Index{1}, Index{32});
  std::vector<Matrix> sums(shares);
  parallel_ranges(shares, 1, [&](Index s, Index) {
    sums[s] = Matrix::zeros(x.cols, x.cols);
    for (Index first = s * kRows; first < x.rows; first += shares * kRows) {
      const ConstView rows = x.row_range(first, std::min(kRows, x.rows - first));
      add_lower_product(Form::kAtB, 1, scaled_rows(rows, weights + first), rows, sums[s]);
    }
  });
  for (Index s = 1; s < shares; ++s) add(1, sums[s], sums[0]);
  return std::move(sums[0]);
}

Matrix weighted_least_squares(ConstView x, const double* scales, ConstView y) {
  Vector squares(scales, scales + x.rows);
  kernels().scale_each(scales, squares.data(), x.rows);
  const GramInverse inverse(weighted_gram(x, squares.data()), {0}, kEightDigits);
  if (inverse.shifts().empty())
    return fit_linear(scaled_rows(x, scales), y, {0}, {false, false}, false).coefficients;
  Matrix b = product(Form::kAtB, x, scaled_rows(y, scales));
  inverse.solve(b);
  return b;
}

}  // namespace interpolearn
