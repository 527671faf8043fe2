#pragma once

#include "forest/grow.h"
#include "forest/inspect.h"
#include "forest/predict.h"
#include "support/matrix.h"
#include "support/sparse_rows.h"

namespace interpolearn {

// The exact average over all the trees that a rule can grow, by enumerating a query's leaves with
// their probabilities. For the midpoint rules, x and the queries are in the unit cube.
struct InfiniteForest {
  ConstView x;
  SplitRule rule;  // not kCart
  Limits limits;
  Aggregate aggregate;
};

// It refers to `forest` and `queries`, which must outlive it.
Averager infinite_averager(const InfiniteForest& forest, ConstView queries);

// For each training row, the intersection of all the leaves that can hold it.
Boxes infinite_boxes(const InfiniteForest& forest);

}  // namespace interpolearn
