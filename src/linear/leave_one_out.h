#pragma once

#include <optional>
#include <vector>

#include "linalg/chain.h"
#include "linear/design.h"
#include "support/matrix.h"

namespace interpolearn {

// The matrix M that takes y to its residuals, at each step s of a path:
//   M = N + weights[s] W S_s W'.
// The leave-one-out residual is (My)_i / M_ii. Where N_ii = 0 the weight cancels from that
// ratio, which therefore holds for an interpolating fit, whose M is 0.
struct ResidualMaker {
  Matrix rows;         // W
  Matrix coordinates;  // W'y
  std::vector<Chain> chains;
  Vector weights;
  Vector base_diagonal;   // of N
  Matrix base_residuals;  // Ny
  double smallest_trusted = 0;
};

// M = shift H E S E' H', which is all of M when the rows are independent.
ResidualMaker dual_residual_maker(const Contrasts& contrasts, Matrix basis,
                                  const std::vector<Chain>& chains, const Vector& shifts,
                                  ConstView y);

// Mean squared errors, summed over the outputs.
struct Assessment {
  double train = 0;
  double leave_one_out = 0;
  double gcv = 0;
  double degrees_of_freedom = 0;
};

// One assessment for each step; nothing if some M_ii is too small to trust.
// The leave-one-out residuals of the first step go to `residuals`, if it has columns.
std::optional<std::vector<Assessment>> assess(const ResidualMaker& maker, MatrixView residuals);

}  // namespace interpolearn
