#include "descent/linear_objective.h"

#include <algorithm>
#include <cmath>

#include "linalg/products.h"
#include "linalg/triangular.h"
#include "support/parallel.h"

namespace interpolearn {

LinearObjective::LinearObjective(ConstView points, const double* targets, Loss loss)
    : Objective(points.rows, points.cols, loss),
      points_(points),
      targets_(targets),
      slopes_(points.cols),
      curvatures_(points.cols),
      sampled_targets_(points.cols),
      sample_(points.cols) {}

Loss::Value LinearObjective::value(const double* theta) {
  parallel_each(rows(), size(), [&](Index i) { slopes_[i] = dot(points_.col(i), theta, size()); });
  return loss().differentiate(targets_, slopes_.data(), rows(), curvatures_.data());
}

Loss::Value LinearObjective::gradient(const double* theta, double* out) {
  const Loss::Value result = value(theta);
  std::fill_n(out, size(), 0.0);
  add_product(Form::kAB, 1 / real(rows()), points_, {slopes_.data(), rows()}, {out, size()});
  return result;
}

Loss::Value LinearObjective::quick_gradient(const double* theta, double* out) {
  if (loss().kind != Loss::kSquared || size() > 2 * rows()) return gradient(theta, out);
  if (hessian_.rows == 0) {
    hessian_ = gram(Form::kABt, points_);
    pull_ = product(Form::kAB, points_, {targets_, rows()});
  }
  for (Index j = 0; j < size(); ++j) out[j] = -pull_(j, 0);
  kernels().add_symmetric(hessian_, theta, out);
  const double share = 1 / real(rows());
  for (Index j = 0; j < size(); ++j) out[j] *= share;
  return {};
}

Loss::Value LinearObjective::sampled_gradient(const double* theta, Index count, Stream& stream,
                                              double* out) {
  for (Index k = 0; k < count; ++k) {
    sample_[k] = stream.below(rows());
    sampled_targets_[k] = targets_[sample_[k]];
    slopes_[k] = dot(points_.col(sample_[k]), theta, size());
  }
  const Loss::Value result = loss().differentiate(sampled_targets_.data(), slopes_.data(), count);
  std::fill_n(out, size(), 0.0);
  for (Index k = 0; k < count; ++k) {
    axpy(slopes_[k] / real(count), points_.col(sample_[k]), out, size());
  }
  return result;
}

double LinearObjective::newton_step(double step, double* theta) {
  Vector direction(size());
  const double before = gradient(theta, direction.data()).log();
  Matrix weighted = Matrix::copy_of(points_);
  for (Index i = 0; i < rows(); ++i) {
    const double weight = std::sqrt(curvatures_[i] / real(rows()));
    for (Index j = 0; j < size(); ++j) weighted(j, i) *= weight;
  }
  const Matrix hessian = gram(Form::kABt, weighted);

  // Rows far beyond the boundary have no curvature left, which can make the Hessian singular.
  for (int power = -16; power <= 0; ++power) {
    Matrix factor = Matrix::copy_of(hessian);
    for (Index j = 0; j < size(); ++j) {
      factor(j, j) = factor(j, j) > 0 ? factor(j, j) * (1 + std::pow(10.0, power)) : 1;
    }
    if (!cholesky(factor)) continue;
    solve_factored(factor, {direction.data(), size()});
    break;
  }
  Vector trial;
  for (int halvings = 0; halvings < 60; ++halvings) {
    trial.assign(theta, theta + size());
    axpy(-std::ldexp(step, -halvings), direction.data(), trial.data(), size());
    if (loss().kind == Loss::kSquared || value(trial.data()).log() <= before + 1e-12) break;
  }
  std::copy(trial.begin(), trial.end(), theta);
  return norm(direction.data(), size());
}

}  // namespace interpolearn
