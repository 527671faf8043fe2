#include "network/network_objective.h"

#include <algorithm>
#include <cmath>

#include "linalg/products.h"

namespace interpolearn {

NetworkObjective::NetworkObjective(const Network& network, ConstView x, ConstView targets,
                                   Loss loss)
    : Objective(network.parameters(), x.rows, loss),
      x_(x),
      targets_(targets),
      tiles_(x.rows, Pass::kTile, size()) {
  for (Index lane = 0; lane < tiles_.lanes(); ++lane)
    passes_.emplace_back(network, std::min(x.rows, Pass::kTile));
}

Loss::Value NetworkObjective::run(const double* theta, ConstView x, ConstView targets, double* out,
                                  const double* kinks) {
  const auto evaluate = [&](Index lane, Index first, Index count) {
    const MatrixView outputs = passes_[lane].forward(theta, x.row_range(first, count), kinks);
    const Matrix slopes = Matrix::copy_of(outputs);
    const Matrix wanted = Matrix::copy_of(targets.row_range(first, count));
    Loss::Value part = loss().differentiate(wanted.data, slopes.data, count * slopes.cols);
    part.mean *= real(slopes.cols);
    copy(slopes, outputs);
    return part;
  };
  return tiles_.run(x.rows, out, evaluate,
                    [&](Index lane, Index, Index, double weight, double* sums) {
                      passes_[lane].backward(theta);
                      passes_[lane].add_gradient(weight, sums);
                    });
}

Loss::Value NetworkObjective::sampled_gradient(const double* theta, Index count, Stream& stream,
                                               double* out) {
  Indices sample(count);
  for (Index& row : sample) row = stream.below(rows());
  return run(theta, gather(x_, sample, sequence(x_.cols)),
             gather(targets_, sample, sequence(targets_.cols)), out);
}

Vector NetworkObjective::hessian_times(const Vector& theta, const Vector& direction) {
  const double reach = 1e-4 * norm(theta.data(), size()) / std::sqrt(real(size())) + 1e-12;
  Vector result(size()), slopes(size());
  for (const double step : {-reach, reach}) {
    Vector moved = theta;
    axpy(step, direction.data(), moved.data(), size());
    const Loss::Value value = run(moved.data(), x_, targets_, slopes.data(), theta.data());
    axpy(std::exp(value.log_scale) / (2 * step), slopes.data(), result.data(), size());
  }
  return result;
}

}  // namespace interpolearn
