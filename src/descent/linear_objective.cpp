#include "descent/linear_objective.h"

#include <algorithm>
#include <cmath>

#include "linalg/products.h"
#include "linear/weighted.h"
#include "support/parallel.h"

namespace interpolearn {

LinearObjective::LinearObjective(ConstView x, ConstView points, const double* targets, Loss loss,
                                 bool curved)
    : Objective(x.cols, x.rows, loss),
      x_(x),
      points_(points),
      targets_(targets),
      tile_rows_(std::clamp(2048 / (x.cols + 1), Index{8}, Index{64}) * 16),
      slopes_(x.rows),
      curvatures_(curved ? x.rows : 0),
      log_scales_(ceil_div(x.rows, tile_rows_)),
      sampled_targets_(points.cols),
      sample_(points.cols),
      tiles_(x.rows, tile_rows_, x.cols) {}

Loss::Value LinearObjective::evaluate(const double* theta, Index first, Index count) {
  std::fill_n(&slopes_[first], count, 0.0);
  kernels().add_columns(1, x_.row_range(first, count), theta, 1, &slopes_[first]);
  const Loss::Value part =
      loss().differentiate(targets_ + first, &slopes_[first], count,
                           curvatures_.empty() ? nullptr : &curvatures_[first]);
  log_scales_[first / tile_rows_] = part.log_scale;
  return part;
}

Loss::Value LinearObjective::gradient(const double* theta, double* out) {
  return tiles_.run(
      rows(), out, [&](Index, Index first, Index count) { return evaluate(theta, first, count); },
      [&](Index, Index first, Index count, double weight, double* sums) {
        kernels().add_dots(weight, x_.row_range(first, count), &slopes_[first],
                           std::min(count, rows() - first - count), sums);
      });
}

Matrix LinearObjective::hessian(Loss::Value last) {
  Vector weights(rows());
  parallel_ranges(rows(), tile_rows_, [&](Index first, Index count) {
    const double scale = std::exp(log_scales_[first / tile_rows_] - last.log_scale);
    axpy(scale / real(rows()), &curvatures_[first], &weights[first], count);
  });
  return weighted_gram(x_, weights.data());
}

bool LinearObjective::has_quick_gradient() const {
  return loss().kind == Loss::kSquared && size() <= 2 * rows();
}

void LinearObjective::quick_gradient(const double* theta, double* out) {
  if (gram_.rows == 0) {
    gram_ = gram(Form::kAtB, x_);
    pull_ = product(Form::kAtB, x_, {targets_, rows()});
  }
  for (Index j = 0; j < size(); ++j) out[j] = -pull_(j, 0);
  add_symmetric_product(gram_, theta, out);
  const double share = 1 / real(rows());
  for (Index j = 0; j < size(); ++j) out[j] *= share;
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

}  // namespace interpolearn
