#include "network/network_objective.h"

#include <algorithm>
#include <cmath>

#include "linalg/products.h"
#include "support/job.h"
#include "support/parallel.h"

namespace interpolearn {

NetworkObjective::NetworkObjective(const Network& network, ConstView x, ConstView targets,
                                   Loss loss)
    : Objective(network.parameters(), x.rows, loss), x_(x), targets_(targets) {
  // Each share has work enough for a thread, and all their gradients stay small. With one share,
  // the products are threaded instead.
  const Index most = std::min({ceil_div(x.rows, 2 * Pass::kTile), x.rows * size() >> 17,
                               (Index{1} << 23) / size(), Index{32}});
  for (Index s = 0; s < std::max(most, Index{1}); ++s) {
    shares_.push_back({Pass(network, std::min(x.rows, Pass::kTile)), Vector(size()), {}});
  }
}

Loss::Value NetworkObjective::run(const double* theta, ConstView x, ConstView targets, double* out,
                                  const double* kinks) {
  const Index tiles = ceil_div(x.rows, Pass::kTile), used = std::min(tiles, length(shares_));
  parallel_ranges(used, 1, [&](Index s, Index) {
    Share& share = shares_[s];
    share.total = {-HUGE_VAL, 0};
    if (out != nullptr) std::fill(share.gradient.begin(), share.gradient.end(), 0.0);
    for (Index tile = s; tile < tiles; tile += used) {
      check_cancelled();
      const Index first = tile * Pass::kTile, count = std::min(Pass::kTile, x.rows - first);
      const MatrixView outputs = share.pass.forward(theta, x.row_range(first, count), kinks);
      const Matrix slopes = Matrix::copy_of(outputs);
      const Matrix wanted = Matrix::copy_of(targets.row_range(first, count));
      const Loss::Value part = loss().differentiate(wanted.data, slopes.data, count * slopes.cols);

      // The sums are kept in the largest scale so far.
      if (part.log_scale > share.total.log_scale) {
        const double shrink = std::exp(share.total.log_scale - part.log_scale);
        share.total = {part.log_scale, share.total.mean * shrink};
        if (out != nullptr && tile != s) {
          for (double& entry : share.gradient) entry *= shrink;
        }
      }
      const double weight = std::exp(part.log_scale - share.total.log_scale) / real(x.rows);
      share.total.mean += weight * part.mean * real(count * slopes.cols);
      if (out == nullptr) continue;
      copy(slopes, outputs);
      share.pass.backward(theta);
      share.pass.add_gradient(weight, share.gradient.data());
    }
  });
  Loss::Value total{-HUGE_VAL, 0};
  for (Index s = 0; s < used; ++s)
    total.log_scale = std::max(total.log_scale, shares_[s].total.log_scale);
  if (out != nullptr) std::fill_n(out, size(), 0.0);
  for (Index s = 0; s < used; ++s) {
    const double weight = std::exp(shares_[s].total.log_scale - total.log_scale);
    total.mean += weight * shares_[s].total.mean;
    if (out != nullptr) axpy(weight, shares_[s].gradient.data(), out, size());
  }
  return total;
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
