#pragma once

#include <optional>

#include "kernel/activation.h"
#include "support/matrix.h"
#include "support/random.h"

namespace interpolearn {

// An endless sequence of random features, each from its own stream, so that widths are nested and
// no weights need be kept. They are unscaled: a model of width D divides by sqrt(D).
struct FeatureMap {
  Key key;
  // With none, the features are sqrt(2) cos(w'(x - centre) / bandwidth + b).
  // Otherwise they are activation(w'x), for w of variance 1 / d, or on the unit sphere.
  std::optional<Activation> activation;
  bool sphere;
  double bandwidth;
  Vector centre;

  Matrix features(ConstView x, Index first, Index count) const;

  // The first coefficients.rows features times the coefficients, a tile at a time.
  Matrix times(ConstView x, ConstView coefficients) const;
};

}  // namespace interpolearn
