#pragma once

#include "descent/link.h"
#include "descent/loss.h"
#include "support/matrix.h"

namespace interpolearn {

struct IndexFit {
  Vector move;  // of the coefficients
  Index iterations = 0;
  bool converged = false;
};

// Minimises the loss of link(index + design move), by damped steps of least norm. The columns of
// `design` are independent, and the loss is one of residuals.
IndexFit gauss_newton(ConstView design, const double* targets, Vector index, const Link& link,
                      Loss loss, Index iterations);

}  // namespace interpolearn
