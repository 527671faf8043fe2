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

  // May leave the value of a squared loss at 0, if that saves work.
  virtual Loss::Value quick_gradient(const double* theta, double* out) {
    return gradient(theta, out);
  }

  // On `count` rows, drawn with replacement.
  virtual Loss::Value sampled_gradient(const double* theta, Index count, Stream& stream,
                                       double* out) = 0;

  // One step of Newton's method, halved until the loss does not rise. Gives the length of the
  // full step.
  virtual double newton_step(double /*step*/, double* /*theta*/) {
    throw Error("unsupported", "Newton's method needs a convex loss.");
  }

 private:
  Index size_;
  Index rows_;
  Loss loss_;
};

}  // namespace interpolearn
