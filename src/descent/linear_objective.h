#pragma once

#include "descent/objective.h"
#include "descent/tile_sums.h"

namespace interpolearn {

class LinearObjective : public Objective {
 public:
  // `points` has a column for each row of the data. The arguments must outlive the object.
  LinearObjective(ConstView points, const double* targets, Loss loss);

  Loss::Value value(const double* theta) override { return gradient(theta, nullptr); }
  Loss::Value gradient(const double* theta, double* out) override;
  Loss::Value quick_gradient(const double* theta, double* out) override;
  Loss::Value sampled_gradient(const double* theta, Index count, Stream& stream,
                               double* out) override;
  double newton_step(double step, double* theta) override;

 private:
  Loss::Value evaluate(const double* theta, Index first, Index count);
  Matrix hessian(const double* theta);

  ConstView points_;
  const double* targets_;
  Vector slopes_;
  Vector curvatures_;
  Vector sampled_targets_;
  Indices sample_;
  TileSums tiles_;
  Matrix hessian_;  // of the squared loss, times the number of rows
  Matrix pull_;     // X'y
};

}  // namespace interpolearn
