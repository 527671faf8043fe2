#pragma once

#include "kernel/activation.h"
#include "kernel/kernel.h"
#include "support/matrix.h"

namespace interpolearn {

// A fully connected network in the NTK parametrisation. `depth` counts hidden layers.
struct Architecture {
  Index depth;
  Activation activation;
  double sigma_w;
  double sigma_b;
};

// At infinite width: the covariance of the network's output, or its neural tangent kernel.
Kernel network_kernel(const Architecture& architecture, bool tangent);

}  // namespace interpolearn
