#pragma once

#include <optional>

#include "linear/design.h"
#include "support/matrix.h"

namespace interpolearn {

// `count` orthonormal columns, the first of which span those of v. Coordinates in which v is zero
// stay apart from the others, so columns of Z in other units take none of their rounding.
Matrix extend_basis(ConstView v, Index count);

// Most singular designs are so by construction, through repeated rows or the indicators of a
// factor, and are well conditioned otherwise. This finds orthonormal null vectors from the smaller
// Gram matrix, and adds them to it, which makes it invertible and changes no fit.
// Nothing, with `gram` as it was, unless Z itself confirms them to within its rounding.
std::optional<Matrix> deflate(const Design& design, MatrixView gram);

}  // namespace interpolearn
