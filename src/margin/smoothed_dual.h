#pragma once

#include "support/matrix.h"

namespace interpolearn {

// Nearly the dual of a soft margin, from a column of features for each row. Newton's method solves
// the primal with the corner of the hinge rounded off, and the rounding shrinks until it covers few
// rows. That takes some dozens of passes over the rows, however the classes overlap.
Vector smoothed_dual(ConstView points, const double* targets, double cost, bool intercept);

}  // namespace interpolearn
