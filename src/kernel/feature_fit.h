#pragma once

#include <algorithm>

#include "kernel/feature_model.h"
#include "linear/design.h"

// What the routes of fit_features() share. A place is that of a width in the settings.
namespace interpolearn {

constexpr double kMostHeld = 1 << 23;  // entries of a feature matrix that is held for convenience

struct FeatureFit {
  const FeatureMap& map;
  ConstView x;
  ConstView y;
  const FeatureSettings& settings;
  Contrasts contrasts;
  Vector means;  // of the features
  LinearModel model;

  Index width(Index place) const { return settings.widths[place]; }

  // The columns of coefficients for each width.
  Index share() const { return y.cols * length(settings.lambdas); }
  MatrixView coefficients(Index place) const {
    return model.coefficients.col_range(place * share(), share());
  }

  // The features are unscaled, so the penalty takes their scale instead.
  Vector shifts(Index place) const {
    Vector result = settings.lambdas;
    for (double& value : result)
      value = std::min(value * real(x.rows) * real(width(place)), kLargestShift);
    return result;
  }
};

// For widths beyond the rows, from one Gram matrix that grows a block of features at a time. Gives
// the places that are too ill conditioned for that.
Indices fit_wide_features(FeatureFit& fit, const Indices& places);

// For very many rows, a block of them at a time. This is a third of the work of
// triangular_factor(); it gives false if it would leave under eight digits.
bool fit_by_normal_equations(FeatureFit& fit, Index place);

// R in the QR decomposition of [1, features, y], less the row and column of the intercept.
Matrix triangular_factor(FeatureFit& fit, Index width);

}  // namespace interpolearn
