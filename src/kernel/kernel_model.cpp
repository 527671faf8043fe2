#include "kernel/kernel_model.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "linalg/products.h"
#include "support/error.h"
#include "support/memory.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

void require_squares(Index n, double count) {
  require_doubles(count * real(n) * real(n),
                  "For this many rows, use `fit_features()`, which streams them.");
}

double mean_of(const Vector& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / real(length(values));
}

}  // namespace

CentredGram centred_gram(const Kernel& kernel, ConstView x, const Contrasts& contrasts) {
  CentredGram result{Matrix(x.rows, x.rows), Vector(x.rows), 0};
  fill_kernel_matrix(kernel, x, x, result.gram, contrasts.intercept());
  for (Index i = 0; i < x.rows; ++i) result.scale = std::max(result.scale, result.gram(i, i));
  contrasts.reduce_both_sides(result.gram, result.means.data());
  result.gram.rows = result.gram.cols = contrasts.size();
  return result;
}

KernelRidge::KernelRidge(Kernel kernel, ConstView x, const Vector& lambdas, bool intercept)
    : kernel_(std::move(kernel)), x_(x), lambdas_(lambdas), contrasts_(x.rows, intercept) {
  require_squares(x.rows, lambdas.size() == 1 ? 1.1 : 4);
  Vector shifts;
  for (const double lambda : lambdas)
    shifts.push_back(std::min(real(x.rows) * lambda, kLargestShift));
  CentredGram centred = centred_gram(kernel_, x, contrasts_);
  means_ = std::move(centred.means);
  ridge_.emplace(contrasts_, std::move(centred.gram), shifts, centred.scale, [&] {
    require_squares(x.rows, 4);
    return centred_gram(kernel_, x, contrasts_).gram;
  });
}

KernelRidge::KernelRidge(Kernel kernel, ConstView x, double lambda, bool intercept, Factored kept)
    : kernel_(std::move(kernel)),
      x_(x),
      lambdas_{lambda},
      contrasts_(x.rows, intercept),
      means_(std::move(kept.means)) {
  require_intact(kept.triangle.rows == contrasts_.size() &&
                 kept.triangle.cols == contrasts_.size() && length(means_) == x.rows);
  ridge_.emplace(contrasts_, kept.triangle, real(x.rows) * lambda);
}

LinearModel KernelRidge::model(ConstView y, bool assessed) const {
  const Matrix targets = contrasts_.reduce(y);
  GramRidge::Duals duals = ridge_->duals(targets);
  LinearModel model;
  model.lambdas = lambdas_;
  model.coefficients = contrasts_.expand(std::move(duals.coefficients));
  model.squared_norms = std::move(duals.squared_norms);
  model.levels = levels_of(contrasts_, means_, y, model.coefficients);
  if (assessed) {
    require_squares(x_.rows, 3);
    model.residuals = Matrix(y.rows, y.cols);
    model.path = ridge_->assess_path(targets, model.residuals);
  }
  return model;
}

KernelRidge::Queries KernelRidge::centre(ConstView queries) const {
  require_doubles(real(x_.rows) * (real(x_.rows) + 4 * real(queries.rows)),
                  "Use fewer rows of `newdata` at a time.");
  Queries result{Matrix(x_.rows, queries.rows), Vector(queries.rows)};
  const MatrixView values = result.products;
  fill_kernel_matrix(kernel_, x_, queries, values);
  result.products.rows = contrasts_.size();
  const double grand_mean = mean_of(means_);
  parallel_each(queries.rows, 4 * x_.rows, [&](Index j) {
    axpy(-1, means_.data(), values.col(j), x_.rows);
    const Contrasts::Mean mean = contrasts_.reduce(values.col(j), result.products.col(j));
    result.means[j] = mean.centre + mean.remainder + grand_mean;
  });
  return result;
}

Matrix KernelRidge::smoother(ConstView queries) const {
  return contrasts_.smoother(ridge_->weights(centre(queries).products));
}

// The variance of the mean training outcome, which is what an intercept starts from.
double KernelRidge::level_variance() const {
  return contrasts_.intercept() ? mean_of(means_) + lambdas_[0] : 0;
}

Vector KernelRidge::variances(ConstView queries) const {
  constexpr Index kAtOnce = 3072;
  Vector variances = kernel_diagonal(kernel_, queries);
  const double level = level_variance();
  for (Index first = 0; first < queries.rows; first += kAtOnce) {
    const Queries part = centre(queries.row_range(first, std::min(kAtOnce, queries.rows - first)));
    const Vector explained = ridge_->explained(part.products);
    for (Index j = 0; j < part.products.cols; ++j) {
      variances[first + j] =
          std::max(variances[first + j] - 2 * part.means[j] + level - explained[j], 0.0);
    }
  }
  return variances;
}

Matrix KernelRidge::covariance(ConstView queries) const {
  require_doubles(2 * real(queries.rows) * real(queries.rows),
                  "Ask for the standard deviations instead.");
  const Queries all = centre(queries);
  const Matrix weights = ridge_->weights(all.products);
  Matrix covariance(queries.rows, queries.rows);
  fill_kernel_matrix(kernel_, queries, queries, covariance);
  add_lower_product(Form::kAtB, -1, all.products, weights, covariance);
  const double level = level_variance();
  for (Index j = 0; j < queries.rows; ++j) {
    for (Index i = j; i < queries.rows; ++i)
      covariance(i, j) += level - all.means[i] - all.means[j];
    covariance(j, j) = std::max(covariance(j, j), 0.0);
  }
  mirror_lower(covariance);
  return covariance;
}

Spectrum kernel_spectrum(const Kernel& kernel, ConstView x, ConstView y, bool intercept) {
  require_squares(x.rows, 1.1);
  const Contrasts contrasts(x.rows, intercept);
  CentredGram centred = centred_gram(kernel, x, contrasts);
  Spectrum result = spectrum(std::move(centred.gram), contrasts.reduce(y));
  for (double& value : result.values) value = std::max(value, gram_rounding(x.rows, centred.scale));
  return result;
}

}  // namespace interpolearn
