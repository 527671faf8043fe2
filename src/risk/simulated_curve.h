#pragma once

#include "risk/draws.h"
#include "risk/sweep.h"
#include "support/matrix.h"
#include "support/random.h"

namespace interpolearn {

// Ridge with no intercept, on y = X theta + noise. A setting uses the first p entries of theta.
// With a covariance, all settings have the same p. The rows of the result are the ExactMeasures.
Matrix simulated_curve(const Sweep& sweep, const DesignLaw& law, const Vector& theta, Key key,
                       const Indices& replicates);

}  // namespace interpolearn
