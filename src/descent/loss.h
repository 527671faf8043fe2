#pragma once

#include "support/matrix.h"

namespace interpolearn {

// A loss of the residual, or of the margin for targets of 1 and -1.
struct Loss {
  enum Kind : int { kSquared, kHuber, kLogistic, kExponential } kind = kSquared;
  double delta = 1;  // where Huber's turns linear

  // The mean loss and the derivatives are exp(log_scale) times what is given here. At huge
  // margins the true ones are beyond the range of a double.
  struct Value {
    double log_scale = 0;
    double mean = 0;
    double log() const;
  };

  bool of_margin() const { return kind == kLogistic || kind == kExponential; }

  // Overwrites the scores with the loss's slopes at them. `curvatures` may be null.
  Value differentiate(const double* targets, double* scores, Index count,
                      double* curvatures = nullptr) const;
};

}  // namespace interpolearn
