#include "kernel/feature_model.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/products.h"
#include "linalg/qr.h"
#include "linear/gram_ridge.h"
#include "linear/nested_fits.h"
#include "linear/refined_solver.h"
#include "support/job.h"
#include "support/memory.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

constexpr Index kStreamed = 1024;  // features at a time
constexpr Index kStreamedRows = 8192;
constexpr double kMostHeld = 1 << 23;  // entries of a feature matrix that is held for convenience

// Widths beyond the rows grow one Gram matrix, a block of features at a time. The others, and those
// too ill conditioned for that, are fitted to the feature matrix: as it is, or if it is very tall,
// to its Gram matrix or triangular factor, which is built a block of rows at a time.
class FeatureFit {
 public:
  FeatureFit(const FeatureMap& map, ConstView x, ConstView y, const FeatureSettings& settings)
      : map_(map),
        x_(x),
        y_(y),
        settings_(settings),
        contrasts_(x.rows, settings.intercept),
        targets_(contrasts_.reduce(y)),
        share_(y.cols * length(settings.lambdas)),
        means_(settings.widths.back()) {
    model_.lambdas = settings.lambdas;
    model_.coefficients = Matrix::zeros(settings.widths.back(), share_ * length(settings.widths));
    model_.residuals = Matrix(y.rows, settings.assessed ? y.cols : 0);
  }

  LinearModel run() {
    Indices wide;
    for (Index i = 0; i < length(settings_.widths); ++i)
      (width(i) > x_.rows ? wide : held_).push_back(i);
    if (!wide.empty() && !fit_by_refinement()) fit_streamed(wide);
    if (!held_.empty()) fit_held();
    model_.levels = levels_of(contrasts_, means_, y_, model_.coefficients);
    for (Index j = 0; j < model_.coefficients.cols; ++j) {
      model_.squared_norms.push_back(real(width(j / share_)) *
                                     sum_of_squares(model_.coefficients.col_range(j, 1)));
    }
    return std::move(model_);
  }

 private:
  Index width(Index place) const { return settings_.widths[place]; }
  MatrixView coefficients(Index place) const {
    return model_.coefficients.col_range(place * share_, share_);
  }

  // The features are unscaled, so the penalty takes their scale instead.
  Vector shifts(Index place) const {
    Vector result = settings_.lambdas;
    for (double& value : result)
      value = std::min(value * real(x_.rows) * real(width(place)), kLargestShift);
    return result;
  }

  Matrix reduced_features(Index first, Index count) {
    Matrix features = map_.features(x_, first, count);
    parallel_each(count, 4 * x_.rows, [&](Index j) {
      const Contrasts::Mean mean = contrasts_.reduce(features.col(j), features.col(j));
      means_[first + j] = mean.centre + mean.remainder;
    });
    features.rows = contrasts_.size();
    return features;
  }

  bool can_hold(Index place) const {
    return width(place) <= 5 * x_.rows || real(width(place)) * real(x_.rows) <= kMostHeld;
  }

  // For one large fit whose features may be held. False if it does not apply, or fails.
  bool fit_by_refinement() {
    if (settings_.widths.size() > 1 || settings_.lambdas.size() != 1 || settings_.assessed ||
        !can_hold(0) || !repays_refinement(x_.rows, width(0), y_.cols) ||
        16 * real(x_.rows) * real(width(0)) > current_job().memory_limit) {
      return false;
    }
    return solve_by_refinement(reduced_features(0, width(0)), targets_, shifts(0)[0],
                               coefficients(0));
  }

  void fit_streamed(const Indices& places) {
    const Index size = contrasts_.size();
    const Index together = concurrency(length(places));
    require_doubles(
        real(size) * (real(size) * real(2 + together + (settings_.assessed ? 3 : 0)) + kStreamed),
        "Use fewer rows, or a `width` below their number.");
    const Matrix total = Matrix::zeros(size, size);
    const Matrix duals = Matrix::zeros(size, model_.coefficients.cols);
    std::vector<char> solved(settings_.widths.size());
    Index done = 0;
    for (Index first = 0; first < length(places); first += together) {
      std::vector<Matrix> grams;
      for (Index k = first; k < std::min(first + together, length(places)); ++k) {
        while (done < width(places[k])) {
          const Matrix block = reduced_features(done, std::min(kStreamed, width(places[k]) - done));
          add_lower_product(Form::kABt, 1, block, block, total);
          done += block.cols;
        }
        grams.push_back(Matrix::copy_of(total));
      }
      parallel_for(length(grams), [&](Index k) {
        const Index place = places[first + k];
        solved[place] =
            solve_dual(place, std::move(grams[k]), duals.col_range(place * share_, share_)) ? 1 : 0;
      });
    }
    Index widest = 0;
    for (const Index place : places) {
      if (solved[place] != 0) widest = width(place);
      if (solved[place] == 0) held_.push_back(place);
    }
    for (Index first = 0; first < widest; first += kStreamed) {
      const Matrix block = reduced_features(first, std::min(kStreamed, widest - first));
      const Indices& widths = settings_.widths;
      const Index live =
          share_ * (std::upper_bound(widths.begin(), widths.end(), first) - widths.begin());
      add_product(Form::kAtB, 1, block, duals.corner(0, live),
                  model_.coefficients.corner(first, live).row_range(0, block.cols));
    }
    for (const Index place : places) fill(coefficients(place).corner(width(place), 0), 0);
  }

  bool solve_dual(Index place, Matrix gram, MatrixView duals) {
    if (can_hold(place)) {
      const GramRidge ridge(contrasts_, std::move(gram), shifts(place), 1e9);
      return ridge.is_complete() && record(ridge, duals);
    }
    GramRidge ridge(contrasts_, Matrix::copy_of(gram), shifts(place), 1e12);
    double scale = 0;
    for (Index i = 0; i < gram.rows; ++i) scale = std::max(scale, gram(i, i));
    if (!ridge.is_complete()) ridge.complete(std::move(gram), scale);
    return record(ridge, duals);
  }

  bool record(const GramRidge& ridge, MatrixView duals) {
    copy(ridge.duals(targets_).coefficients, duals);
    if (settings_.assessed) model_.path = ridge.assess_path(targets_, model_.residuals);
    return true;
  }

  void fit_held() {
    const Index widest = width(held_.back());
    if (x_.rows > 4 * widest && real(x_.rows) * real(widest) > kMostHeld && !settings_.assessed) {
      if (held_.size() == 1 && settings_.lambdas[0] > 0 && fit_by_normal_equations(held_[0]))
        return;
      const Matrix factor = triangular_factor(widest);
      return fit_design(factor.col_range(0, widest), factor.corner(0, widest), false);
    }
    require_doubles(4 * real(x_.rows) * real(widest),
                    "Leave-one-out holds all the features: give a single `lambda`.");
    const Matrix features = map_.features(x_, 0, widest);
    Vector unused(x_.rows);
    for (Index j = 0; j < widest; ++j)
      means_[j] = contrasts_.reduce(features.col(j), unused.data()).centre;
    fit_design(features, y_, settings_.intercept);
  }

  // A third of the work of triangular_factor(). False if it would leave under eight digits.
  bool fit_by_normal_equations(Index place) {
    const Index count = width(place), side = count + y_.cols;
    require_doubles(3 * real(side) * real(side + kStreamedRows), "Use a smaller `width`.");
    const Matrix total = Matrix::zeros(side, side), sums = Matrix::zeros(side, 1);
    const Vector ones(kStreamedRows, 1.0);
    const Matrix room(kStreamedRows, side);
    Vector centre(side);  // the means of the first block, so that little is left to cancel
    for (Index first = 0; first < x_.rows; first += kStreamedRows) {
      const MatrixView block = room.row_range(0, std::min(kStreamedRows, x_.rows - first));
      const Matrix features = map_.features(x_.row_range(first, block.rows), 0, count);
      for (Index j = 0; j < side && first == 0 && settings_.intercept; ++j)
        centre[j] = dot(j < count ? features.col(j) : y_.col(j - count), ones.data(), block.rows) /
                    real(block.rows);
      subtract_centre(features, centre.data(), block.col_range(0, count));
      subtract_centre(y_.row_range(first, block.rows), &centre[count], block.corner(0, count));
      add_lower_product(Form::kAtB, 1, block, block, total);
      if (settings_.intercept) add_product(Form::kAtB, 1, block, {ones.data(), block.rows}, sums);
    }
    add_lower_product(Form::kABt, -1 / real(x_.rows), sums, sums, total);
    const GramInverse inverse(Matrix::copy_of(total.block(0, 0, count, count)), shifts(place), kEightDigits);
    if (inverse.shifts().size() < settings_.lambdas.size()) return false;
    const Matrix solution = repeat(Matrix::transpose_of(total.block(count, 0, y_.cols, count)),
                                   length(settings_.lambdas));
    inverse.solve(solution);
    copy(solution, coefficients(place).row_range(0, count));
    for (Index j = 0; j < count; ++j) means_[j] = centre[j] + sums(j, 0) / real(x_.rows);
    return true;
  }

  // R in the QR decomposition of [1, features, y], less the row and column of the intercept.
  Matrix triangular_factor(Index count) {
    const Index ones = settings_.intercept ? 1 : 0;
    const Index side = ones + count + y_.cols;
    const Index block = std::max(4 * side, kStreamedRows);
    require_doubles(2 * real(side) * real(side + block), "Use a smaller `width`.");
    Matrix lower = Matrix::zeros(side, side);
    for (Index first = 0; first < x_.rows; first += block) {
      const Index rows = std::min(block, x_.rows - first);
      Matrix stacked(side + rows, side);
      transpose(lower, stacked.row_range(0, side));
      fill(stacked.block(side, 0, rows, ones), 1);
      copy(map_.features(x_.row_range(first, rows), 0, count),
           stacked.block(side, ones, rows, count));
      copy(y_.row_range(first, rows), stacked.corner(side, ones + count));
      lower = qr(std::move(stacked)).lower;
    }
    for (Index j = 0; j < count * ones; ++j) means_[j] = lower(1 + j, 0) / lower(0, 0);
    return Matrix::transpose_of(lower.corner(ones, ones));
  }

  void fit_design(ConstView features, ConstView y, bool intercept) {
    std::vector<char> solved(held_.size());
    if (held_.size() > 1 && settings_.lambdas[0] == 0) {
      const Design design(features, {intercept, false});
      Indices sizes;
      for (const Index place : held_) sizes.push_back(design.kept_among(width(place)));
      fit_nested_columns(design, design.contrasts.reduce(y), sizes, 0, [&](Index k, ConstView b) {
        design.restore(b, coefficients(held_[k]));
        solved[k] = 1;
      });
    }
    parallel_for(length(held_), [&](Index k) {
      if (solved[k] != 0) return;
      Vector lambdas = shifts(held_[k]);
      for (double& lambda : lambdas) lambda /= real(features.rows);
      LinearModel fit = fit_linear(features.col_range(0, width(held_[k])), y, lambdas,
                                   {intercept, false}, settings_.assessed);
      copy(fit.coefficients, coefficients(held_[k]).row_range(0, fit.coefficients.rows));
      if (!settings_.assessed) return;
      model_.path = std::move(fit.path);
      model_.residuals = std::move(fit.residuals);
    });
  }

  const FeatureMap& map_;
  ConstView x_;
  ConstView y_;
  const FeatureSettings& settings_;
  Contrasts contrasts_;
  Matrix targets_;
  Index share_;  // columns of coefficients for each width
  Vector means_;
  Indices held_;
  LinearModel model_;
};

}  // namespace

LinearModel fit_features(const FeatureMap& map, ConstView x, ConstView y,
                         const FeatureSettings& settings) {
  require_doubles(3 * real(settings.widths.back()) *
                      real(y.cols * length(settings.widths) * length(settings.lambdas)),
                  "Use a smaller `width`, or fewer values of it or of `lambda`.");
  return FeatureFit(map, x, y, settings).run();
}

}  // namespace interpolearn
