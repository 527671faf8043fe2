#pragma once

#include <memory>

#include "linalg/points.h"
#include "support/matrix.h"

namespace interpolearn {

// Squared distances between the rows of x and z, times `unit`, a tile at a time. Over many columns
// they come from centred inner products, which are half the arithmetic; a pair that would lose more
// than four bits that way is measured by its differences. The matrices must outlive the object.
class Distances {
 public:
  Distances(ConstView x, ConstView z, double unit);

  // From row i of x and row j of z, which start panels, into a padded matrix.
  void fill(Index i, Index j, MatrixView out) const;

 private:
  void measure_close_pairs(Index i, Index j, MatrixView out) const;

  ConstView x_;
  ConstView z_;
  double unit_;
  std::shared_ptr<const Points> xs_;
  std::shared_ptr<const Points> zs_;
  Vector x_squares_;  // empty if all distances come from differences
  Vector z_squares_;
};

// The median distance between rows; of those above zero if it would be zero; else 1. Beyond 2,000
// rows it is that of a sample of 2,000.
double median_distance(ConstView x);

}  // namespace interpolearn
