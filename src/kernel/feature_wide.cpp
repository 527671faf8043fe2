#include <algorithm>
#include <utility>

#include "kernel/feature_fit.h"
#include "linalg/products.h"
#include "linear/gram_ridge.h"
#include "linear/refined_solver.h"
#include "support/memory.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

constexpr Index kStreamed = 1024;  // features at a time

Matrix reduced_features(FeatureFit& fit, Index first, Index count) {
  Matrix features = fit.map.features(fit.x, first, count);
  parallel_each(count, 4 * fit.x.rows, [&](Index j) {
    const Contrasts::Mean mean = fit.contrasts.reduce(features.col(j), features.col(j));
    fit.means[first + j] = mean.centre + mean.remainder;
  });
  features.rows = fit.contrasts.size();
  return features;
}

bool can_hold(const FeatureFit& fit, Index place) {
  return fit.width(place) <= 5 * fit.x.rows ||
         real(fit.width(place)) * real(fit.x.rows) <= kMostHeld;
}

// For one large fit whose features may be held. False if it does not apply, or fails.
bool fit_by_refinement(FeatureFit& fit) {
  if (fit.settings.widths.size() > 1 || fit.settings.lambdas.size() != 1 || fit.settings.assessed ||
      !can_hold(fit, 0) || !repays_refinement(fit.x.rows, fit.width(0), fit.y.cols) ||
      16 * real(fit.x.rows) * real(fit.width(0)) > current_job().memory_limit) {
    return false;
  }
  const std::optional<Matrix> solution = solve_by_refinement(
      reduced_features(fit, 0, fit.width(0)), fit.contrasts.reduce(fit.y), fit.shifts(0)[0]);
  if (solution) copy(*solution, fit.coefficients(0));
  return solution.has_value();
}

bool record(FeatureFit& fit, const GramRidge& ridge, MatrixView duals) {
  copy(ridge.duals(fit.contrasts.reduce(fit.y)).coefficients, duals);
  if (fit.settings.assessed)
    fit.model.path = ridge.assess_path(fit.contrasts.reduce(fit.y), fit.model.residuals);
  return true;
}

bool solve_dual(FeatureFit& fit, Index place, Matrix gram, MatrixView duals) {
  if (can_hold(fit, place)) {
    const GramRidge ridge(fit.contrasts, std::move(gram), fit.shifts(place), 1e9);
    return ridge.is_complete() && record(fit, ridge, duals);
  }
  double scale = 0;
  for (Index i = 0; i < gram.rows; ++i) scale = std::max(scale, gram(i, i));
  const GramRidge ridge(fit.contrasts, Matrix::copy_of(gram), fit.shifts(place), scale,
                        [&] { return std::move(gram); });
  return record(fit, ridge, duals);
}

Indices fit_streamed(FeatureFit& fit, const Indices& places) {
  const Index size = fit.contrasts.size();
  const Index together = concurrency(length(places));
  require_doubles(
      real(size) * (real(size) * real(2 + together + (fit.settings.assessed ? 3 : 0)) + kStreamed),
      "Use fewer rows, or a `width` below their number.");
  const Matrix total = Matrix::zeros(size, size);
  const Matrix duals = Matrix::zeros(size, fit.model.coefficients.cols);
  std::vector<char> solved(fit.settings.widths.size());
  Index done = 0;
  for (Index first = 0; first < length(places); first += together) {
    std::vector<Matrix> grams;
    for (Index k = first; k < std::min(first + together, length(places)); ++k) {
      while (done < fit.width(places[k])) {
        const Matrix block =
            reduced_features(fit, done, std::min(kStreamed, fit.width(places[k]) - done));
        add_lower_product(Form::kABt, 1, block, block, total);
        done += block.cols;
      }
      grams.push_back(Matrix::copy_of(total));
    }
    parallel_for(length(grams), [&](Index k) {
      const Index place = places[first + k];
      solved[place] = solve_dual(fit, place, std::move(grams[k]),
                                 duals.col_range(place * fit.share(), fit.share()))
                          ? 1
                          : 0;
    });
  }
  Index widest = 0;
  Indices unsolved;
  for (const Index place : places) {
    if (solved[place] != 0) widest = fit.width(place);
    if (solved[place] == 0) unsolved.push_back(place);
  }
  for (Index first = 0; first < widest; first += kStreamed) {
    const Matrix block = reduced_features(fit, first, std::min(kStreamed, widest - first));
    const Indices& widths = fit.settings.widths;
    const Index live =
        fit.share() * (std::upper_bound(widths.begin(), widths.end(), first) - widths.begin());
    add_product(Form::kAtB, 1, block, duals.corner(0, live),
                fit.model.coefficients.corner(first, live).row_range(0, block.cols));
  }
  for (const Index place : places) fill(fit.coefficients(place).corner(fit.width(place), 0), 0);
  return unsolved;
}

}  // namespace

Indices fit_wide_features(FeatureFit& fit, const Indices& places) {
  return places.empty() || fit_by_refinement(fit) ? Indices() : fit_streamed(fit, places);
}

}  // namespace interpolearn
