#pragma once

#include "risk/growing_inverse.h"
#include "support/matrix.h"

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

// The parts from noise, for an isotropic design. `size` is the order of the inverse.
void record_noise(const Traces& traces, Index size, Index n, double shift, double* out);

// The parts from a signal of squared norm `signal`, for an isotropic design. The moments are of
// (X'X + shift)^-1 probed by theta (primal), or of (XX' + shift)^-1 probed by X theta.
void record_signal(const InverseMoments& m, bool primal, double signal, Index n, double shift,
                   double* out);

}  // namespace interpolearn
