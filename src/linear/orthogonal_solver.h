#pragma once

#include "linear/design.h"
#include "linear/ridge_solver.h"

namespace interpolearn {

// Solvers that never square the design, for ascending shifts, at any rank and condition number.
RidgeSolvers orthogonal_solvers(const Design& design, const Vector& shifts);

}  // namespace interpolearn
