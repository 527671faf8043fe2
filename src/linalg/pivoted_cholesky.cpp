#include "linalg/pivoted_cholesky.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/products.h"
#include "support/job.h"

namespace interpolearn {

PivotedCholesky pivoted_cholesky(Matrix a, double tolerance) {
  constexpr Index kPanel = 96;
  const Index n = a.rows;
  Matrix factor(n, n);  // only the columns that are used are ever touched
  Indices pivots;
  Vector left(n);
  for (Index i = 0; i < n; ++i) left[i] = a(i, i);

  Index applied = 0;  // columns already subtracted from a
  const auto pending = [&] { return factor.col_range(applied, length(pivots) - applied); };
  const auto apply_pending = [&] {
    add_lower_product(Form::kABt, -1, pending(), pending(), a);
    applied = length(pivots);
  };
  while (length(pivots) < n) {
    check_cancelled();
    const Index p = std::max_element(left.begin(), left.end()) - left.begin();
    if (!(left[p] > tolerance)) break;
    double* column = factor.col(length(pivots));
    for (Index i = 0; i < n; ++i) column[i] = i < p ? a(p, i) : a(i, p);
    kernels().add_columns(-1, pending(), &factor(p, applied), factor.stride, column);
    const double root = std::sqrt(left[p]);
    for (const Index earlier : pivots) column[earlier] = 0;
    for (Index i = 0; i < n; ++i) {
      column[i] /= root;
      left[i] -= column[i] * column[i];
    }
    column[p] = root;
    left[p] = 0;
    pivots.push_back(p);
    if (pending().cols == kPanel) apply_pending();
  }
  apply_pending();

  double largest = 0;
  for (Index j = 0; j < n; ++j) {
    for (Index i = j; i < n; ++i) largest = std::max(largest, std::abs(a(i, j)));
  }
  factor.cols = length(pivots);
  return {std::move(factor), std::move(pivots), largest};
}

}  // namespace interpolearn
