#pragma once

#include "risk/draws.h"
#include "risk/sweep.h"
#include "support/matrix.h"
#include "support/random.h"

namespace interpolearn {

// Expectations over the noise, given the design. Each splits into a part from the signal and a
// part for noise of variance 1, so that the caller can scale the two.
enum ExactMeasure : Index {
  kBias,
  kVariance,
  kTrainFromSignal,
  kTrainFromNoise,
  kSquaredNormFromSignal,
  kSquaredNormFromNoise,
  kExactMeasures
};

// Ridge with no intercept, on y = X theta + noise. A setting uses the first p entries of theta.
Matrix simulated_curve(const Sweep& sweep, Entries entries, const Vector& theta, Key key,
                       const Indices& replicates);

}  // namespace interpolearn
