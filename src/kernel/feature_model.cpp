#include "kernel/feature_model.h"

#include <utility>

#include "kernel/feature_fit.h"
#include "linalg/products.h"
#include "linear/nested_fits.h"
#include "support/memory.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

void fit_design(FeatureFit& fit, const Indices& places, ConstView features, ConstView y,
                bool intercept) {
  std::vector<char> solved(places.size());
  if (places.size() > 1 && fit.settings.lambdas[0] == 0) {
    const Design design(features, {intercept, false});
    Indices sizes;
    for (const Index place : places) sizes.push_back(design.kept_among(fit.width(place)));
    fit_nested_columns(design, design.contrasts.reduce(y), sizes, 0, [&](Index k, ConstView b) {
      design.restore(b, fit.coefficients(places[k]));
      solved[k] = 1;
    });
  }
  parallel_for(length(places), [&](Index k) {
    if (solved[k] != 0) return;
    Vector lambdas = fit.shifts(places[k]);
    for (double& lambda : lambdas) lambda /= real(features.rows);
    LinearModel part = fit_linear(features.col_range(0, fit.width(places[k])), y, lambdas,
                                  {intercept, false}, fit.settings.assessed);
    copy(part.coefficients, fit.coefficients(places[k]).row_range(0, part.coefficients.rows));
    if (!fit.settings.assessed) return;
    fit.model.path = std::move(part.path);
    fit.model.residuals = std::move(part.residuals);
  });
}

// To the feature matrix: as it is, or if it is very tall, to its Gram matrix or triangular factor.
void fit_narrow(FeatureFit& fit, const Indices& places) {
  const Index widest = fit.width(places.back());
  if (fit.x.rows > 4 * widest && real(fit.x.rows) * real(widest) > kMostHeld &&
      !fit.settings.assessed) {
    if (places.size() == 1 && fit.settings.lambdas[0] > 0 &&
        fit_by_normal_equations(fit, places[0]))
      return;
    const Matrix factor = triangular_factor(fit, widest);
    return fit_design(fit, places, factor.col_range(0, widest), factor.corner(0, widest), false);
  }
  require_doubles(4 * real(fit.x.rows) * real(widest),
                  "Leave-one-out holds all the features: give a single `lambda`.");
  const Matrix features = fit.map.features(fit.x, 0, widest);
  Vector unused(fit.x.rows);
  for (Index j = 0; j < widest; ++j)
    fit.means[j] = fit.contrasts.reduce(features.col(j), unused.data()).centre;
  fit_design(fit, places, features, fit.y, fit.settings.intercept);
}

}  // namespace

LinearModel fit_features(const FeatureMap& map, ConstView x, ConstView y,
                         const FeatureSettings& settings) {
  require_doubles(3 * real(settings.widths.back()) *
                      real(y.cols * length(settings.widths) * length(settings.lambdas)),
                  "Use a smaller `width`, or fewer values of it or of `lambda`.");
  FeatureFit fit{map, x, y, settings, {x.rows, settings.intercept}, Vector(settings.widths.back()),
                 {}};
  LinearModel& model = fit.model;
  model.lambdas = settings.lambdas;
  model.coefficients = Matrix::zeros(settings.widths.back(), fit.share() * length(settings.widths));
  model.residuals = Matrix(y.rows, settings.assessed ? y.cols : 0);

  Indices narrow, wide;
  for (Index i = 0; i < length(settings.widths); ++i)
    (fit.width(i) > x.rows ? wide : narrow).push_back(i);
  for (const Index place : fit_wide_features(fit, wide)) narrow.push_back(place);
  if (!narrow.empty()) fit_narrow(fit, narrow);

  model.levels = levels_of(fit.contrasts, fit.means, y, model.coefficients);
  for (Index j = 0; j < model.coefficients.cols; ++j) {
    model.squared_norms.push_back(real(fit.width(j / fit.share())) *
                                  sum_of_squares(model.coefficients.col_range(j, 1)));
  }
  return std::move(model);
}

}  // namespace interpolearn
