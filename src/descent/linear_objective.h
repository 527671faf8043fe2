#pragma once

#include "descent/objective.h"
#include "descent/tile_sums.h"

namespace interpolearn {

class LinearObjective : public Objective {
 public:
  // `points` is the transpose of x, which only sampling needs. Only a `curved` objective has a
  // Hessian. The arguments must outlive the object.
  LinearObjective(ConstView x, ConstView points, const double* targets, Loss loss, bool curved);

  Loss::Value value(const double* theta) override { return gradient(theta, nullptr); }
  Loss::Value gradient(const double* theta, double* out) override;
  bool has_quick_gradient() const override;
  void quick_gradient(const double* theta, double* out) override;
  Loss::Value sampled_gradient(const double* theta, Index count, Stream& stream,
                               double* out) override;
  Matrix hessian(Loss::Value last) override;

 private:
  Loss::Value evaluate(const double* theta, Index first, Index count);

  ConstView x_;
  ConstView points_;
  const double* targets_;
  Index tile_rows_;
  Vector slopes_;
  Vector curvatures_;  // each in the scale of its tile
  Vector log_scales_;
  Vector sampled_targets_;
  Indices sample_;
  TileSums tiles_;
  Matrix gram_;
  Matrix pull_;  // X'y
};

}  // namespace interpolearn
