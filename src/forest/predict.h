#pragma once

#include <vector>

#include "forest/sample.h"
#include "forest/tree.h"
#include "forest/walk.h"
#include "support/matrix.h"
#include "support/sparse_rows.h"

namespace interpolearn {

// How the leaves that hold a query are averaged.
enum class Aggregate {
  kNonEmpty,  // equally, passing over the empty ones
  kAll,       // equally, with a fallback for the empty ones
  kKernel,    // by their mass
};

struct Forest {
  std::vector<TreeView> trees;
  LeafReader reader;
  Aggregate aggregate;
  Vector fallback;  // for each output, what an empty leaf predicts
};

// The fallback's share of a prediction whose leaves added up to `weight`, out of a possible
// `whole`.
inline double fallback_share(Aggregate aggregate, double weight, double whole) {
  if (weight == 0) return 1;
  return aggregate == Aggregate::kAll && weight < whole ? 1 - weight / whole : 0;
}

// Turns the summed weights of a query's leaves into those of its prediction.
inline void normalise(SparseRow& row, Aggregate aggregate, double weight, double whole) {
  if (weight > 0) row.scale(1 / (aggregate == Aggregate::kAll ? whole : weight));
  row.fallback = fallback_share(aggregate, weight, whole);
}

// The predictions of the first counts[i] trees, for each of the ascending counts in turn.
Matrix predict_forest(const Forest& forest, ConstView x, const Indices& counts);

// For each training row, the prediction of the trees that did not see it; NaN if all did.
Matrix predict_out_of_bag(const Forest& forest, ConstView x, const Sampling& sampling);

// For each feature, the mean over the trees of the rise in a tree's mean squared error when that
// feature is shuffled among the rows: those out of its bag, or all if `sampling` is null.
Vector permutation_importance(const Forest& forest, ConstView x, ConstView y,
                              const Sampling* sampling, Key key);

}  // namespace interpolearn
