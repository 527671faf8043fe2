#pragma once

#include "support/matrix.h"

namespace interpolearn {

// Orthonormal columns B that span the rows of X, less their centre. B is the identity if both
// `basis` and `weights` have no rows.
struct RowSpace {
  Matrix basis;    // B
  Matrix weights;  // or else W, for B = X'W
  // XB, and then for an intercept a constant column that leaves the two eigenvalues as they were.
  MatrixView design;
  // The extreme eigenvalues of the second moments of XB; both 1 if it has no columns.
  double least = 1;
  double largest = 1;
};

// The design goes to the leading columns of `room`, which has enough of them for full rank.
RowSpace row_space(ConstView x, const Vector& centre, bool intercept, MatrixView room);

}  // namespace interpolearn
