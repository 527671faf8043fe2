#pragma once

#include <optional>
#include <vector>

#include "neighbors/collector.h"
#include "support/matrix.h"
#include "support/memory.h"

namespace interpolearn {

// Rules out most points by inner products in single precision, which cost a third as much as
// distances. Their error is bounded, so no neighbour is ever lost.
class Screen {
 public:
  static bool suits(ConstView places, Index queries, Wanted wanted) {
    return places.cols >= 20 && places.cols <= 100000 && queries >= 24 && wanted.count > 0 &&
           50 * wanted.count <= places.rows;
  }

  explicit Screen(ConstView places);

  // For each query, some points that include its `count` nearest and their ties. Nothing if single
  // precision cannot tell enough of the points apart.
  std::optional<std::vector<Collector>> candidates(ConstView queries, Index count) const;

 private:
  void read_scaled(const double* column, Index j, double* out, Index count) const;

  Index size_;
  Index depth_;  // the coordinates, and then the squared norm
  Vector centre_;
  double unit_;
  Buffer<float> panels_;
};

}  // namespace interpolearn
