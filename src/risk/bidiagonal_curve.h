#pragma once

#include "risk/sweep.h"
#include "support/matrix.h"
#include "support/random.h"

namespace interpolearn {

// The ExactMeasures of ridge on an isotropic Gaussian design with |theta| = 1, in O(min(n, p)).
// Reducing such a design from theta onwards leaves an upper bidiagonal matrix of independent
// entries: chi(n), chi(n - 1), ... on the diagonal and chi(p - 1), chi(p - 2), ... above it.
// So the draws have exactly the law of those from explicit designs.
Matrix bidiagonal_curve(const Sweep& sweep, Key key, const Indices& replicates);

}  // namespace interpolearn
