#pragma once

#include <cmath>

#include "descent/objective.h"
#include "descent/update.h"

namespace interpolearn {

struct Schedule {
  Indices kept;     // ascending; the last is the limit
  Indices stored;   // those at which the coefficients are kept too
  Index batch = 0;  // 0 for every row
  // The run has converged when the gradient over `least_curvature`, which bounds the distance that
  // is left, is within `tolerance` of the coefficients; or when it is below `rounding`.
  double tolerance = 0;
  double least_curvature = 0;
  double rounding = 0;
  double enough = -HUGE_VAL;  // or when the logarithm of the loss is below this
};

struct Path {
  enum End { kRanOut, kConverged, kDiverged } end = kRanOut;
  Index iterations = 0;
  Matrix coefficients;  // a column for each stored iteration; the last reached fills those beyond
  Vector log_losses;
};

Path descend(Objective& objective, Rule rule, const Schedule& schedule, Vector theta, Key key);

}  // namespace interpolearn
