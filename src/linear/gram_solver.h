#pragma once

#include <memory>
#include <optional>

#include "linear/design.h"
#include "linear/ridge_solver.h"

namespace interpolearn {

// A solver on the smaller of Z'Z and ZZ', for as many of the last shifts as that serves
// accurately. Null if it serves none.
std::unique_ptr<RidgeSolver> gram_solver(const Design& design, const Vector& shifts);

// The coefficients alone, which that matrix gives in more cases: also for a large design that is
// ill conditioned, or singular by construction.
std::optional<Matrix> gram_coefficients(const Design& design, ConstView y, double shift);

}  // namespace interpolearn
