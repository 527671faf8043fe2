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
      sample_(points.cols),
      tiles_(rows(), std::clamp(32768 / std::max(size(), Index{1}), Index{16}, Index{512}),
             size()) {}

Loss::Value LinearObjective::evaluate(const double* theta, Index first, Index count) {
  for (Index i = first; i < first + count; ++i) slopes_[i] = dot(points_.col(i), theta, size());
  return loss().differentiate(targets_ + first, &slopes_[first], count, &curvatures_[first]);
}

Loss::Value LinearObjective::gradient(const double* theta, double* out) {
  return tiles_.run(
      rows(), out, [&](Index, Index first, Index count) { return evaluate(theta, first, count); },
      [&](Index, Index first, Index count, double weight, double* sums) {
        kernels().add_columns(weight, points_.col_range(first, count), &slopes_[first], 1, sums);
      });
}

// The lower triangle, in the scale of the gradient.
Matrix LinearObjective::hessian(const double* theta) {
  Matrix result(size(), size());
  TileSums(rows(), 256, size() * size())
      .run(
          rows(), result.data,
          [&](Index, Index first, Index count) { return evaluate(theta, first, count); },
          [&](Index, Index first, Index count, double weight, double* sums) {
            const Matrix weighted = Matrix::zeros(size(), count);
            for (Index i = 0; i < count; ++i)
              axpy(curvatures_[first + i], points_.col(first + i), weighted.col(i), size());
            add_lower_product(Form::kABt, weight, weighted, points_.col_range(first, count),
                              {sums, size(), size()});
          });
  return result;
}

Loss::Value LinearObjective::quick_gradient(const double* theta, double* out) {
  if (loss().kind != Loss::kSquared || size() > 2 * rows()) return gradient(theta, out);
  if (hessian_.rows == 0) {
    hessian_ = gram(Form::kABt, points_);
    pull_ = product(Form::kAB, points_, {targets_, rows()});
  }
  for (Index j = 0; j < size(); ++j) out[j] = -pull_(j, 0);
  add_symmetric_product(hessian_, theta, out);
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
  const Matrix curvature = hessian(theta);

  // Rows far beyond the boundary have no curvature left, which can make the Hessian singular.
  for (int power = -16; power <= 0; ++power) {
    Matrix factor = Matrix::copy_of(curvature);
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
