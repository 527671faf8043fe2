#pragma once

#include "linalg/reductions.h"
#include "support/matrix.h"

// Eigenvalues and singular values.
namespace interpolearn {

// The eigenvalue of a tridiagonal matrix that has `below` others under it, by bisection.
double eigenvalue(const Diagonals& tridiagonal, Index below);

// The largest singular value.
double spectral_norm(ConstView a);

// A = W diag(values) W', in no particular order.
struct Spectrum {
  Vector values;
  Matrix coordinates;  // B'W
};

// Reads the lower triangle of `a`. The cost beyond the reduction grows with the columns of `b`;
// with b = I, the coordinates are the eigenvectors.
Spectrum spectrum(Matrix a, ConstView b);

}  // namespace interpolearn
