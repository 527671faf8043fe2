#pragma once

#include "kernel/feature_map.h"
#include "linear/linear_model.h"
#include "support/matrix.h"

namespace interpolearn {

struct FeatureSettings {
  Indices widths;  // ascending; with several, there is one lambda and no assessment
  Vector lambdas;  // ascending
  bool intercept;
  bool assessed;
};

// Ridge on random features. The prediction is levels + (unscaled features) coefficients, with
// y.cols columns for each width or lambda in turn.
LinearModel fit_features(const FeatureMap& map, ConstView x, ConstView y,
                         const FeatureSettings& settings);

}  // namespace interpolearn
