#pragma once

#include <optional>

#include "support/matrix.h"

namespace interpolearn {

// Whether the Gram matrix of a design of this shape outweighs the passes that refine its solution.
constexpr bool repays_refinement(Index rows, Index columns, Index outputs) {
  return rows >= 1000 && columns >= 2 * rows && outputs <= 10;
}

// Z'(ZZ' + shift I)^-1 y. The Gram matrix is formed in single precision, at twice the speed, and
// serves only to correct residuals that are computed in double. Nothing unless those fall to a
// trillionth of y; so an ill-conditioned Z loses time, not digits.
std::optional<Matrix> solve_by_refinement(ConstView z, ConstView y, double shift);

}  // namespace interpolearn
