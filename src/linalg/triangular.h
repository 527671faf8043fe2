#pragma once

#include "linalg/kernels.h"
#include "support/matrix.h"

// Lower triangular factors. Nothing here reads above the diagonal.
namespace interpolearn {

// Overwrites b with the solution.
void solve(Solve kind, ConstView lower, MatrixView b);

// Overwrites b with (LL')^-1 b.
void solve_factored(ConstView lower, MatrixView b);

// Overwrites the lower triangle of a with L, where a = LL'. False if a pivot is not positive.
bool cholesky(MatrixView a);

// L^-T, with zeros below the diagonal.
Matrix inverse_transpose(ConstView lower);

// Estimates, from below, the largest eigenvalue of D (LL')^-1 D, with D = diag(scales).
double scaled_inverse_norm(ConstView lower, const Vector& scales);

}  // namespace interpolearn
