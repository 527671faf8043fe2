#pragma once

#include "descent/objective.h"

namespace interpolearn {

class LinearObjective : public Objective {
 public:
  // `points` has a column for each row of the data. The arguments must outlive the object.
  LinearObjective(ConstView points, const double* targets, Loss loss);

  Loss::Value value(const double* theta) override;
  Loss::Value gradient(const double* theta, double* out) override;
  Loss::Value quick_gradient(const double* theta, double* out) override;
  Loss::Value sampled_gradient(const double* theta, Index count, Stream& stream,
                               double* out) override;
  double newton_step(double step, double* theta) override;

 private:
  ConstView points_;
  const double* targets_;
  Vector slopes_;
  Vector curvatures_;
  Vector sampled_targets_;
  Indices sample_;
  Matrix hessian_;  // of the squared loss, times the number of rows
  Matrix pull_;     // X'y
};

}  // namespace interpolearn
