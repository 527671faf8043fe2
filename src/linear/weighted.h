#pragma once

#include "support/matrix.h"

// Least squares whose rows carry weights, for methods that change them at every step.
namespace interpolearn {

// The lower triangle of X' diag(weights) X.
Matrix weighted_gram(ConstView x, const double* weights);

// The b of least norm that minimises |diag(scales) X b - y|. It has eight digits or more.
Matrix weighted_least_squares(ConstView x, const double* scales, ConstView y);

}  // namespace interpolearn
