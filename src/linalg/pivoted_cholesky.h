#pragma once

#include "support/matrix.h"

namespace interpolearn {

// A = FF' + rest, where the rows of F at the pivots form a lower triangle.
struct PivotedCholesky {
  Matrix factor;
  Indices pivots;
  double largest_rest;
};

// Reads the lower triangle. Stops when no diagonal entry of the rest is above `tolerance`.
PivotedCholesky pivoted_cholesky(Matrix a, double tolerance);

}  // namespace interpolearn
