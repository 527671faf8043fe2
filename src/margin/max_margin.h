#pragma once

#include "margin/inner_products.h"
#include "support/matrix.h"

namespace interpolearn {

// The classifier is level + sum_i dual[i] K(x_i, x); dual[i] has the sign of the target.
struct Margin {
  bool separable = true;
  Vector dual;
  double level = 0;
  double squared_norm = 0;
  double gap = 0;  // between the primal and the dual objective, over the primal one
};

// Solves the support vector machine's dual by an active-set method, which ends at the exact
// solution, or at a direction that proves the classes inseparable. Targets are 1 and -1, and an
// infinite cost makes the margin hard.
Margin max_margin(InnerProducts products, const double* targets, double cost, bool intercept);

}  // namespace interpolearn
