#pragma once

#include "support/matrix.h"

namespace interpolearn {

// A = QR. R is kept as its transpose, the lower factor of A'A.
struct Qr {
  Matrix reflectors;
  Matrix lower;
};

// For a matrix with no more columns than rows.
Qr qr(Matrix a);

// A = QC to within `tolerance` in each column, where Q has as few columns as pivoting can find.
struct RankRevealingQr {
  Matrix basis;
  Matrix coordinates;
  Indices pivots;
};

// With `units`, the pivots follow the sizes of the columns times their units, to within a factor.
// A column that depends on large ones then has coordinates of exactly zero along the small.
RankRevealingQr rank_revealing_qr(Matrix a, double tolerance, const Vector& units = {});

// Rotates the columns of `extra` into `lower`, so that LL' grows by extra extra'. Rows of
// `lower` beyond its square top are right-hand sides, carried along. `extra` is overwritten.
void absorb_columns(MatrixView lower, MatrixView extra);

}  // namespace interpolearn
