#pragma once

#include "linalg/kernels.h"
#include "support/matrix.h"

namespace interpolearn {

// The rows of a matrix, less any `centre` and times `unit`, laid out for the pairing kernel: in
// panels of kPanelPoints, each coordinate's values together. The last panel is padded with zeros.
class Points {
 public:
  explicit Points(ConstView x, double unit = 1, const Vector& centre = {});

  Index size() const { return size_; }
  Index dimension() const { return dimension_; }
  const double* panel_of(Index point) const { return panels_.col(point / kPanelPoints); }

 private:
  Index size_;
  Index dimension_;
  Matrix panels_;
};

// A matrix with room for whole panels beyond its rows and columns.
Matrix padded_matrix(Index rows, Index cols);

// Of the points of x from i on (rows) with those of z from j on (columns), where i and j start
// panels and `out` is padded. Distances come from differences, so they are exact at any offset.
inline void squared_distances(const Points& x, Index i, const Points& z, Index j, MatrixView out) {
  kernels().pair_panels(true, x.panel_of(i), z.panel_of(j), x.dimension(), out);
}

// Of `count` points from i on with one query. `out` has room for whole panels.
inline void squared_distances(const Points& x, Index i, Index count, const double* query,
                              double* out) {
  kernels().point_distances(x.panel_of(i), count, x.dimension(), query, out);
}

inline void inner_products(const Points& x, Index i, const Points& z, Index j, MatrixView out) {
  kernels().pair_panels(false, x.panel_of(i), z.panel_of(j), x.dimension(), out);
}

// Each equals the inner product of its point with an equal one, to the last bit.
Vector squared_norms(const Points& points);

std::vector<std::uint64_t> row_hashes(ConstView x);

// At most `count` rows, as if at random; but their values choose them, and not their order.
Indices sample_rows(ConstView x, Index count);

// A power of two that keeps the squared distances between rows of x within range.
double distance_unit(ConstView x);

}  // namespace interpolearn
