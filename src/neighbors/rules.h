#pragma once

#include "neighbors/local_mean.h"
#include "support/matrix.h"

namespace interpolearn {

// The k nearest rows, for each of the ascending `counts`. Rows tied at the k-th distance share
// what weight is left. With an exponent above 0, weights fall as that power of the distance.
LocalRule nearest_rule(Indices counts, double exponent);

enum class Window { kSingular, kBox, kEpanechnikov, kGaussian };

// For each of the ascending bandwidths. Hilbert's window is the singular one with no bound.
LocalRule window_rule(Window window, double exponent, Vector bandwidths);

// For each query, a column of its `count` nearest rows, ties in row order; and their distances.
void nearest_rows(const Sites& sites, ConstView queries, Index count, int* rows, double* distances);

}  // namespace interpolearn
