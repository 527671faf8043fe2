#include "neighbors/screen.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "support/parallel.h"

namespace interpolearn {
namespace {

constexpr Index kCachedFloats = 1 << 16;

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
  parallel_each(places.cols, size_, [&](Index j) {
    const double first = places(0, j);
    double sum = 0;
    for (Index i = 0; i < size_; ++i) sum += places(i, j) - first;
    centre_[j] = first + sum / real(size_);
  });
  // Runs of rows, as in Points.
  parallel_ranges(ceil_div(size_, kScreenPoints), 16, [&](Index first, Index count) {
    Vector squares(count * kScreenPoints);
    for (Index j = 0; j < depth_; ++j) {
      for (Index panel = 0; panel < count; ++panel) {
        float* out = &panels_[((first + panel) * depth_ + j) * kScreenPoints];
        double* own = &squares[panel * kScreenPoints];
        for (Index k = 0; k < kScreenPoints; ++k) {
          const Index row = std::min((first + panel) * kScreenPoints + k, size_ - 1);
          const double value = j < places.cols ? scaled(places, row, j) : own[k];
          own[k] += value * value;
          out[k] = static_cast<float>(value);
        }
      }
    }
  });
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
  for (Index j = 0; j < queries.cols; ++j) {
    for (Index q = 0; q < queries.rows; ++q) {
      const double value = scaled(queries, q, j);
      if (!(std::abs(value) < 1e8)) return std::nullopt;
      squares[q] += value * value;
      entry(q, j) = static_cast<float>(-2 * value);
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
