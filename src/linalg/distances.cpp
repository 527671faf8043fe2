#include "linalg/distances.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/parallel.h"

namespace interpolearn {
namespace {

constexpr double kClose = -1;

// Turns inner products into squared distances, or kClose. Gives the number of those.
Index to_distances(const double* x_squares, const double* z_squares, MatrixView products) {
  Index close = 0;
  for (Index b = 0; b < products.cols; ++b) {
    for (Index a = 0; a < products.rows; ++a) {
      const double sum = x_squares[a] + z_squares[b], square = sum - 2 * products(a, b);
      products(a, b) = square > sum / 16 ? square : kClose;
      close += products(a, b) == kClose ? 1 : 0;
    }
  }
  return close;
}

// The mean of a sample of the rows. Empty if inner products would not pay: if there is little to
// save, or the sample has a close pair, as clusters and outliers give.
Vector centre_for_products(ConstView x, double unit) {
  constexpr Index kSample = 96;
  if (x.cols < 128 || x.rows < 256) return {};
  Indices rows = sequence(kSample);
  for (Index& row : rows) row = row * x.rows / kSample;
  const Matrix sample = gather(x, rows, sequence(x.cols));
  Vector centre(x.cols);
  for (Index k = 0; k < x.cols; ++k)
    centre[k] = std::accumulate(sample.col(k), sample.col(k) + kSample, 0.0) / kSample;
  const Points points(sample, unit, centre);
  const Vector squares = squared_norms(points);
  const Matrix products = padded_matrix(kSample, kSample);
  inner_products(points, 0, points, 0, products);
  return to_distances(squares.data(), squares.data(), products) == kSample ? centre : Vector();
}

double median_root(double* first, double* last) {
  if (first == last) return 0;
  double* upper = first + (last - first) / 2;
  std::nth_element(first, upper, last);
  const double lower = (last - first) % 2 == 1 ? *upper : *std::max_element(first, upper);
  return (std::sqrt(lower) + std::sqrt(*upper)) / 2;
}

}  // namespace

Distances::Distances(ConstView x, ConstView z, double unit) : x_(x), z_(z), unit_(unit) {
  const Vector centre = centre_for_products(x, unit);
  xs_ = std::make_shared<const Points>(x, unit, centre);
  zs_ = are_same(x, z) ? xs_ : std::make_shared<const Points>(z, unit, centre);
  if (centre.empty()) return;
  x_squares_ = squared_norms(*xs_);
  z_squares_ = zs_ == xs_ ? x_squares_ : squared_norms(*zs_);
}

void Distances::fill(Index i, Index j, MatrixView out) const {
  if (x_squares_.empty()) return squared_distances(*xs_, i, *zs_, j, out);
  inner_products(*xs_, i, *zs_, j, out);
  Index close = to_distances(&x_squares_[i], &z_squares_[j], out);
  for (Index a = 0; xs_ == zs_ && i == j && a < std::min(out.rows, out.cols); ++a, --close)
    out(a, a) = 0;
  if (close > 0) measure_close_pairs(i, j, out);
}

void Distances::measure_close_pairs(Index i, Index j, MatrixView out) const {
  const Points xs(x_.row_range(i, out.rows), unit_), zs(z_.row_range(j, out.cols), unit_);
  const Matrix exact = padded_matrix(kPanelPoints, kPanelPoints);
  for (Index left = 0; left < out.cols; left += kPanelPoints) {
    for (Index top = 0; top < out.rows; top += kPanelPoints) {
      bool measured = false;
      for (Index b = left; b < std::min(left + kPanelPoints, out.cols); ++b) {
        for (Index a = top; a < std::min(top + kPanelPoints, out.rows); ++a) {
          if (out(a, b) != kClose) continue;
          if (!measured) squared_distances(xs, top, zs, left, exact);
          measured = true;
          out(a, b) = exact(a - top, b - left);
        }
      }
    }
  }
}

double median_distance(ConstView x) {
  const Matrix sample = gather(x, sample_rows(x, 2000), sequence(x.cols));
  const double unit = distance_unit(sample);
  const Distances distances(sample, sample, unit);
  const Index n = sample.rows;
  const Matrix pairs(n * (n - 1) / 2, 1);
  parallel_ranges(n, 64, [&](Index first, Index count) {
    const Matrix strip = padded_matrix(first + count, count);
    for (Index top = 0; top < first + count; top += 64)
      distances.fill(top, first, strip.row_range(top, std::min(Index{64}, first + count - top)));
    for (Index j = first; j < first + count; ++j)
      std::copy_n(strip.col(j - first), j, pairs.data + j * (j - 1) / 2);
  });
  double* end = pairs.data + pairs.rows;
  double median = median_root(pairs.data, end);
  if (median == 0) median = median_root(pairs.data, std::remove(pairs.data, end, 0.0));
  return median > 0 ? median / unit : 1;
}

}  // namespace interpolearn
