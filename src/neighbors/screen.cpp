#include "neighbors/screen.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

#include "linalg/products.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

constexpr Index kCachedFloats = 1 << 16;
constexpr Index kSample = 64;  // rows for the centre, which need only be near the mean

// At least the given bound.
float float_above(double bound) {
  const double raised = bound + std::abs(bound) * 0x1p-22 + 1e-37;
  return raised < 1e37 ? static_cast<float>(raised) : std::numeric_limits<float>::infinity();
}

}  // namespace

Screen::Screen(ConstView places)
    : size_(places.rows),
      depth_(places.cols + 1),
      centre_(places.cols),
      unit_(range_unit(places)),
      panels_(ceil_div(size_, kScreenPoints) * kScreenPoints * depth_) {
  parallel_each(places.cols, 8 * kSample, [&](Index j) {
    const double first = places(0, j);
    double sum = 0;
    for (Index k = 0; k < kSample; ++k) sum += places(k * size_ / kSample, j) - first;
    centre_[j] = first + sum / kSample;
  });
  // Runs of rows, as in Points.
  parallel_ranges(ceil_div(size_, kScreenPoints), 8, [&](Index first, Index count) {
    const Index top = first * kScreenPoints, height = count * kScreenPoints;
    const Index rows = std::min(height, size_ - top);
    Vector values(height), squares(height);
    std::vector<float> singles(height);
    for (Index j = 0; j < depth_; ++j) {
      if (j < places.cols) {
        read_scaled(&places(top, j), j, values.data(), rows);
        kernels().add_squared_gaps(values.data(), 0, squares.data(), rows);
      }
      kernels().round_to_single((j < places.cols ? values : squares).data(), singles.data(),
                                height);
      for (Index panel = 0; panel < count; ++panel) {
        std::memcpy(&panels_[((first + panel) * depth_ + j) * kScreenPoints],
                    &singles[panel * kScreenPoints], kScreenPoints * sizeof(float));
      }
    }
  });
}

void Screen::read_scaled(const double* column, Index j, double* out, Index count) const {
  std::copy_n(column, count, out);
  kernels().affine(1, -centre_[j], out, count);
  kernels().affine(unit_, 0, out, count);
}

// The squared distance D from a point a to a query b is |a|^2 - 2 a'b + |b|^2. Rounding moves that
// by at most g (|a| + |b|)^2, which is below g (8 |b|^2 + 2 D). The collectors allow for that
// twice: in the k-th distance, and in each that is compared with it.
std::optional<std::vector<Collector>> Screen::candidates(ConstView queries, Index count) const {
  const double g = real(depth_ + 4) * 0x1p-24;
  const Index groups = ceil_div(queries.rows, kScreenQueries);
  std::vector<float> asked(groups * kScreenQueries * depth_);
  std::vector<float> bounds(groups * kScreenQueries, -std::numeric_limits<float>::infinity());
  Vector squares(queries.rows);
  const auto entry = [&](Index q, Index j) -> float& {
    return asked[(q / kScreenQueries * depth_ + j) * kScreenQueries + q % kScreenQueries];
  };
  Vector column(groups * kScreenQueries);
  for (Index j = 0; j < queries.cols; ++j) {
    read_scaled(queries.col(j), j, column.data(), queries.rows);
    kernels().add_squared_gaps(column.data(), 0, squares.data(), queries.rows);
    if (!(dot(column.data(), column.data(), queries.rows) < 1e16)) return std::nullopt;
    for (Index q = 0; q < queries.rows; q += kScreenQueries) {
      float* out = &entry(q, j);
      for (Index k = 0; k < kScreenQueries; ++k) out[k] = static_cast<float>(-2 * column[q + k]);
    }
  }
  std::vector<Collector> collectors;
  for (Index q = 0; q < queries.rows; ++q) {
    entry(q, queries.cols) = 1;
    bounds[q] = std::numeric_limits<float>::infinity();
    collectors.emplace_back(Wanted{count}, Leeway{1 + 5 * g, 17 * g * squares[q] + 1e-30});
  }

  const Index panels = ceil_div(size_, kScreenPoints);
  const Index cached = std::max(Index{1}, kCachedFloats / (kScreenPoints * depth_));
  std::array<float, kScreenPoints * kScreenQueries> values{};
  const auto collect = [&](Index panel, Index q) {
    const float* own = &values[q % kScreenQueries * kScreenPoints];
    for (Index k = 0, site = panel * kScreenPoints; k < kScreenPoints && site < size_;
         ++k, ++site) {
      if (own[k] > bounds[q]) continue;
      collectors[q].offer({own[k] + squares[q], static_cast<int>(site)});
      bounds[q] = float_above(collectors[q].bound() - squares[q]);
    }
  };
  for (Index first = 0; first < panels; first += cached) {
    check_cancelled();
    const Index last = std::min(panels, first + cached);
    for (Index q = 0; q < queries.rows; q += kScreenQueries) {
      for (Index panel = first; panel < last; ++panel) {
        unsigned hits = kernels().screen(&panels_[panel * kScreenPoints * depth_], &entry(q, 0),
                                         depth_, &bounds[q], values.data());
        for (; hits != 0; hits &= hits - 1) collect(panel, q + __builtin_ctz(hits));
      }
      if (collectors[q].size() > 4 * count + 256 + size_ / 16) return std::nullopt;
    }
  }
  return collectors;
}

}  // namespace interpolearn
