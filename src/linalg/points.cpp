#include "linalg/points.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "support/parallel.h"
#include "support/random.h"

namespace interpolearn {

std::vector<std::uint64_t> row_hashes(ConstView x) {
  std::vector<std::uint64_t> hashes(x.rows);
  parallel_ranges(x.rows, std::max(Index{512}, (Index{1} << 16) / x.cols),
                  [&](Index first, Index count) {
                    std::uint64_t* const own = &hashes[first];
                    for (Index j = 0; j < x.cols; ++j) {
                      const double* column = &x(first, j);
                      for (Index i = 0; i < count; ++i) {
                        const double value = column[i] + 0;  // -0 becomes 0
                        std::uint64_t bits = 0;
                        std::memcpy(&bits, &value, sizeof bits);
                        own[i] = mix(own[i] ^ bits);
                      }
                    }
                  });
  return hashes;
}

Indices sample_rows(ConstView x, Index count) {
  Indices rows = sequence(x.rows);
  if (x.rows <= count) return rows;
  // Equal rows share a hash, so each copy is told apart by its place among them.
  std::vector<std::uint64_t> hashes = row_hashes(x);
  const auto smaller = [&](Index a, Index b) { return hashes[a] < hashes[b]; };
  std::stable_sort(rows.begin(), rows.end(), smaller);
  std::uint64_t previous = 0;
  std::uint64_t copies = 0;
  for (const Index row : rows) {
    copies = hashes[row] == previous ? copies + 1 : 0;
    previous = std::exchange(hashes[row], mix(hashes[row] + copies));
  }
  std::nth_element(rows.begin(), rows.begin() + count, rows.end(), smaller);
  rows.resize(count);
  return rows;
}

Points::Points(ConstView x, double unit, const Vector& centre)
    : size_(x.rows),
      dimension_(x.cols),
      panels_(kPanelPoints * x.cols, ceil_div(x.rows, kPanelPoints)) {
  if (x.rows % kPanelPoints != 0) fill(panels_.corner(0, panels_.cols - 1), 0);
  // In tiles, since a page of a wide x should be visited once.
  constexpr Index kRows = 512, kColumns = 16;
  const Index down = ceil_div(x.rows, kRows);
  parallel_each(down * ceil_div(x.cols, kColumns), kRows * std::min(x.cols, kColumns),
                [&](Index t) {
                  const Index top = t % down * kRows, left = t / down * kColumns;
                  for (Index i = top; i < std::min(top + kRows, x.rows); i += kPanelPoints) {
                    const Index count = std::min(kPanelPoints, x.rows - i);
                    for (Index k = left; k < std::min(left + kColumns, x.cols); ++k) {
                      double* out = &panels_(k * kPanelPoints, i / kPanelPoints);
                      const double origin = centre.empty() ? 0 : centre[k];
                      for (Index m = 0; m < count; ++m) out[m] = (x(i + m, k) - origin) * unit;
                    }
                  }
                });
}

Matrix padded_matrix(Index rows, Index cols) {
  Matrix padded(ceil_div(rows, kPanelPoints) * kPanelPoints,
                ceil_div(cols, kPanelPoints) * kPanelPoints);
  padded.rows = rows;
  padded.cols = cols;
  return padded;
}

Vector squared_norms(const Points& points) {
  Vector squares(points.size());
  parallel_ranges(points.size(), 16 * kPanelPoints, [&](Index first, Index count) {
    const Matrix block = padded_matrix(kPanelPoints, kPanelPoints);
    for (Index i = first; i < first + count; ++i) {
      if (i % kPanelPoints == 0) inner_products(points, i, points, i, block);
      squares[i] = block(i % kPanelPoints, i % kPanelPoints);
    }
  });
  return squares;
}

double distance_unit(ConstView x) {
  const double unit = range_unit(x);
  return unit > 0x1p200 || unit < 0x1p-200 ? unit : 1;
}

}  // namespace interpolearn
