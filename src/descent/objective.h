#pragma once

#include "descent/loss.h"
#include "support/matrix.h"
#include "support/random.h"

namespace interpolearn {

// The mean loss of a linear model, as a function of its coefficients.
class Objective {
 public:
  // `points` has a column for each row of the data. The arguments must outlive the object.
  Objective(ConstView points, const double* targets, Loss loss);

  Index size() const { return points_.rows; }
  Index rows() const { return points_.cols; }
  const Loss& loss() const { return loss_; }

  Loss::Value value(const double* theta);
  Loss::Value gradient(const double* theta, double* out);

  // For the squared loss this uses the Hessian, which costs less, and leaves the value at 0.
  Loss::Value quick_gradient(const double* theta, double* out);

  // On `count` rows, drawn with replacement.
  Loss::Value sampled_gradient(const double* theta, Index count, Stream& stream, double* out);

  // One step of Newton's method, halved until the loss does not rise. Gives the length of the
  // full step.
  double newton_step(double step, double* theta);

 private:
  ConstView points_;
  const double* targets_;
  Loss loss_;
  Vector slopes_;
  Vector curvatures_;
  Vector sampled_targets_;
  Indices sample_;
  Matrix hessian_;  // times the number of rows
  Matrix pull_;     // X'y
};

}  // namespace interpolearn
