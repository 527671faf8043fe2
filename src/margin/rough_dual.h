#pragma once

#include "margin/inner_products.h"

namespace interpolearn {

// A feasible dual near the solution for a finite cost. Most duals then end at a bound, and cheap
// steps take them there far sooner than exact ones would.
Vector rough_dual(InnerProducts products, const double* targets, double cost, bool intercept);

}  // namespace interpolearn
