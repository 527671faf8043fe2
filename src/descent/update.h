#pragma once

#include "descent/loss.h"
#include "support/matrix.h"

namespace interpolearn {

struct Rule {
  enum Kind : int {
    kPlain,
    kMomentum,
    kNesterov,
    kNormalized,
    kAdagrad,
    kAdam,
    kNewton
  } kind = kPlain;
  double step = 0;
  double momentum = 0;
  // If positive, normalised steps have unit length times `step`, but at most the gradient over
  // this curvature. If not, the gradient is divided by the loss.
  double curvature = 0;
  // The hidden layers. A network's curvature grows as the squared norm of its parameters to this
  // power, and steps that are divided by the loss must shrink to match.
  double depth = 0;
};

// A first-order rule and what it remembers. It knows nothing of the model.
class Update {
 public:
  Update(Rule rule, Index size);

  // `gradient` is in the scale of `value`.
  void apply(const double* gradient, Loss::Value value, double* parameters);

 private:
  Rule rule_;
  Index size_;
  Vector velocity_;
  Vector squares_;
  double first_norm_ = 0;
  double first_decay_ = 1;
  double second_decay_ = 1;
};

}  // namespace interpolearn
