#include "linalg/qr.h"

#include <algorithm>
#include <utility>

#include "linalg/products.h"
#include "linalg/reflectors.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

constexpr Index kLeaf = 8;
constexpr Index kPanel = 64;

// Factors the columns [first, last) of a, which earlier reflectors have already reached.
void factor_columns(MatrixView a, MatrixView lower, Index first, Index last) {
  while (last - first > 0) {
    const Index left = last - first;
    const Index width = left <= kLeaf ? 1 : std::min(kPanel, left / 2);
    if (width == 1) {
      for (Index i = 0; i < first; ++i) lower(first, i) = std::exchange(a(i, first), 0.0);
      lower(first, first) = make_reflector(&a(first, first), a.rows - first);
    } else {
      factor_columns(a, lower, first, first + width);
    }
    const MatrixView rest = a.corner(first, first);
    apply_q_transposed(rest.col_range(0, width), rest.col_range(width, left - width));
    first += width;
  }
}

// The longest column among those that are nearly the longest in their units.
Index next_pivot(const Vector& lengths, const Vector& units) {
  const auto size = [&](Index j) { return units.empty() ? lengths[j] : lengths[j] * units[j]; };
  double largest = 0;
  for (Index j = 0; j < length(lengths); ++j) largest = std::max(largest, size(j));
  Index pivot = -1;
  for (Index j = 0; j < length(lengths); ++j) {
    if (!(size(j) < largest / 16) && (pivot < 0 || lengths[j] > lengths[pivot])) pivot = j;
  }
  return pivot;
}

}  // namespace

Qr qr(Matrix a) {
  Matrix lower = Matrix::zeros(a.cols, a.cols);
  factor_columns(a, lower, 0, a.cols);
  return {std::move(a), std::move(lower)};
}

RankRevealingQr rank_revealing_qr(Matrix a, double tolerance, const Vector& units) {
  const Index most = std::min(a.rows, a.cols);
  const Matrix reflectors = Matrix::zeros(a.rows, most);
  // What is left of each column outside the basis so far; 0 once the column is spanned.
  Vector left(a.cols);
  const auto measure = [&](Index j, Index from) {
    left[j] = norm(a.col(j) + from, a.rows - from);
    if (left[j] > tolerance) return;
    // Dropping the remainder keeps the rounding of a large column out of later directions.
    std::fill(a.col(j) + from, a.col(j) + a.rows, 0.0);
    left[j] = 0;
  };
  for (Index j = 0; j < a.cols; ++j) measure(j, 0);

  Indices pivots;
  Index rank = 0;
  for (; rank < most; ++rank) {
    check_cancelled();
    const Index pivot = next_pivot(left, units);
    if (left[pivot] == 0) break;
    pivots.push_back(pivot);
    const Index height = a.rows - rank;
    double* v = &reflectors(rank, rank);
    std::swap_ranges(v, v + height, &a(rank, pivot));
    a(rank, pivot) = make_reflector(v, height);
    left[pivot] = 0;
    parallel_each(a.cols, height, [&](Index j) {
      if (left[j] == 0) return;
      axpy(-dot(v, &a(rank, j), height), v, &a(rank, j), height);
      measure(j, rank + 1);
    });
  }
  return {form_q(reflectors.col_range(0, rank), rank), Matrix::copy_of(a.row_range(0, rank)),
          pivots};
}

void absorb_columns(MatrixView lower, MatrixView extra) {
  Vector v(extra.cols + 1);
  Vector overlap(lower.rows);
  for (Index j = 0; j < lower.cols; ++j) {
    check_cancelled();
    v[0] = lower(j, j);
    for (Index k = 0; k < extra.cols; ++k) v[k + 1] = extra(j, k);
    lower(j, j) = make_reflector(v.data(), length(v));
    const MatrixView below = extra.corner(j + 1, 0);
    double* column = &lower(j, j) + 1;
    std::fill_n(overlap.begin(), below.rows, 0.0);
    axpy(v[0], column, overlap.data(), below.rows);
    kernels().add_columns(1, below, v.data() + 1, 1, overlap.data());
    axpy(-v[0], overlap.data(), column, below.rows);
    for (Index k = 0; k < extra.cols; ++k)
      axpy(-v[k + 1], overlap.data(), below.col(k), below.rows);
  }
}

}  // namespace interpolearn
