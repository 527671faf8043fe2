#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <vector>

#include "descent/loss.h"
#include "linalg/products.h"
#include "support/parallel.h"

namespace interpolearn {

// Means over rows of a loss and of its derivatives, a tile of rows at a time, so that each is read
// from memory once. The tiles are dealt into shares that depend on the shape alone.
class TileSums {
 public:
  // Each share has work enough for a thread, and all their sums stay small. With one share, the
  // products inside a tile are threaded instead.
  TileSums(Index rows, Index tile_rows, Index size)
      : tile_rows_(tile_rows),
        size_(size),
        shares_(std::max(std::min({ceil_div(rows, 2 * tile_rows), rows * size >> 17,
                                   (Index{1} << 23) / std::max(size, Index{1}), Index{32}}),
                         Index{1}),
                {Vector(size), {}}),
        lanes_(concurrency(length(shares_))) {}

  // No two tiles of one lane are under way at once, so they can use the same scratch space.
  Index lanes() const { return lanes_; }

  // evaluate(lane, first, count) gives the mean loss of a tile. Unless `out` is null,
  // add(lane, first, count, weight, sums) must then add its derivatives, in the scale of that
  // loss.
  template <class Evaluate, class Add>
  Loss::Value run(Index rows, double* out, const Evaluate& evaluate, const Add& add) {
    const Index tiles = ceil_div(rows, tile_rows_), used = std::min(tiles, length(shares_));
    const auto sum_share = [&](Index lane, Index s) {
      Share& share = shares_[s];
      if (out != nullptr) std::fill(share.sums.begin(), share.sums.end(), 0.0);
      const Index start = tiles * s / used;
      for (Index tile = start; tile < tiles * (s + 1) / used; ++tile) {
        check_cancelled();
        const Index first = tile * tile_rows_, count = std::min(tile_rows_, rows - first);
        const Loss::Value part = evaluate(lane, first, count);
        if (tile == start) share.total = {part.log_scale, 0};
        if (part.log_scale > share.total.log_scale) share.rescale(part.log_scale);
        const double weight = ratio(part, share.total) / real(rows);
        share.total.mean += weight * part.mean * real(count);
        if (out != nullptr) add(lane, first, count, weight, share.sums.data());
      }
    };
    std::atomic<Index> next{0};
    parallel_ranges(std::min(used, lanes_), 1, [&](Index lane, Index) {
      for (Index s = next++; s < used; s = next++) sum_share(lane, s);
    });
    Loss::Value total{shares_[0].total.log_scale, 0};
    for (Index s = 1; s < used; ++s)
      total.log_scale = std::max(total.log_scale, shares_[s].total.log_scale);
    for (Index s = 0; s < used; ++s)
      total.mean += ratio(shares_[s].total, total) * shares_[s].total.mean;
    parallel_ranges(out != nullptr ? size_ : 0, 4096, [&](Index first, Index count) {
      std::fill_n(out + first, count, 0.0);
      for (Index s = 0; s < used; ++s)
        axpy(ratio(shares_[s].total, total), &shares_[s].sums[first], out + first, count);
    });
    return total;
  }

 private:
  static double ratio(Loss::Value part, Loss::Value whole) {
    return part.log_scale == whole.log_scale ? 1 : std::exp(part.log_scale - whole.log_scale);
  }

  // The sums are kept in the largest scale so far.
  struct Share {
    Vector sums;
    Loss::Value total;

    void rescale(double log_scale) {
      const double shrink = std::exp(total.log_scale - log_scale);
      total = {log_scale, total.mean * shrink};
      for (double& entry : sums) entry *= shrink;
    }
  };

  Index tile_rows_;
  Index size_;
  std::vector<Share> shares_;
  Index lanes_;
};

}  // namespace interpolearn
