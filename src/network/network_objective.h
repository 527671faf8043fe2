#pragma once

#include <vector>

#include "descent/objective.h"
#include "descent/tile_sums.h"
#include "network/network.h"

namespace interpolearn {

// The mean over rows of the loss summed over outputs. The arguments must outlive the object.
class NetworkObjective : public Objective {
 public:
  NetworkObjective(const Network& network, ConstView x, ConstView targets, Loss loss);

  Loss::Value value(const double* theta) override { return run(theta, x_, targets_, nullptr); }
  Loss::Value gradient(const double* theta, double* out) override {
    return run(theta, x_, targets_, out);
  }
  Loss::Value sampled_gradient(const double* theta, Index count, Stream& stream,
                               double* out) override;

  // The Hessian times a unit vector, by a central difference of gradients.
  Vector hessian_times(const Vector& theta, const Vector& direction);

 private:
  Loss::Value run(const double* theta, ConstView x, ConstView targets, double* out,
                  const double* kinks = nullptr);

  ConstView x_;
  ConstView targets_;
  TileSums tiles_;
  std::vector<Pass> passes_;  // one for each lane
};

}  // namespace interpolearn
