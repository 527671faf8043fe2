#pragma once

#include "descent/loss.h"
#include "support/error.h"
#include "support/matrix.h"
#include "support/random.h"

namespace interpolearn {

// A model's mean loss on its data, as a function of `size` parameters.
class Objective {
 public:
  Objective(Index size, Index rows, Loss loss) : size_(size), rows_(rows), loss_(loss) {}
  virtual ~Objective() = default;

  Index size() const { return size_; }
  Index rows() const { return rows_; }
  const Loss& loss() const { return loss_; }

  virtual Loss::Value value(const double* theta) = 0;
  virtual Loss::Value gradient(const double* theta, double* out) = 0;

  // Some objectives have a gradient that costs far less without the value.
  virtual bool has_quick_gradient() const { return false; }
  virtual void quick_gradient(const double* theta, double* out) { gradient(theta, out); }

  // On `count` rows, drawn with replacement.
  virtual Loss::Value sampled_gradient(const double* theta, Index count, Stream& stream,
                                       double* out) = 0;

  // The lower triangle, at the point and in the scale of the last value.
  virtual Matrix hessian(Loss::Value /*last*/) {
    throw Error("unsupported", "Newton's method needs a convex loss.");
  }

 private:
  Index size_;
  Index rows_;
  Loss loss_;
};

}  // namespace interpolearn
