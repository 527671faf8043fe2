#pragma once

#include "support/matrix.h"

namespace interpolearn {

struct SpectralRisk {
  double bias;
  double variance;  // for unit noise
};

// The deterministic equivalent of ridge regression on `n` rows: see risk_spectrum(). The
// eigenvalues are positive, and `energies` is the signal's variance along each.
SpectralRisk spectral_ridge(const Vector& eigenvalues, const Vector& energies, double n,
                            double lambda);

}  // namespace interpolearn
