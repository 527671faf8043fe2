#pragma once

#include <algorithm>
#include <vector>

#include "forest/predict.h"
#include "forest/sample.h"
#include "forest/tree.h"
#include "support/matrix.h"
#include "support/sparse_rows.h"

// What grown trees do with the training rows `x` and with queries.
namespace interpolearn {

// Writes the slot and the depth of each query's leaf, a tree after another.
void locate_leaves(const std::vector<TreeView>& trees, ConstView queries, int* slots, int* depths);

// The weight of each training row in each prediction.
SparseMatrix forest_weights(const Forest& forest, ConstView x, const Sampling& sampling,
                            ConstView queries);

// The share of the trees in which a query and a training row have the same leaf.
SparseMatrix proximities(const std::vector<TreeView>& trees, ConstView x, ConstView queries);

// The weights of a boosted model of one output. With an intercept, it starts from the mean.
Matrix boosted_weights(const std::vector<TreeView>& trees, ConstView x, ConstView queries,
                       double shrinkage, bool intercept);

// A box in each row, open at its lower bounds.
struct Boxes {
  Matrix lower;
  Matrix upper;

  // To one side of a cut.
  void narrow(Index box, Index feature, double threshold, bool right) const {
    double& bound = (right ? lower : upper)(box, feature);
    bound = right ? std::max(bound, threshold) : std::min(bound, threshold);
  }
};

Boxes unbounded_boxes(Index points, Index dimension);

// For each point, the intersection of its leaves.
Boxes leaf_boxes(const std::vector<TreeView>& trees, ConstView points);

// The box of every leaf of one tree.
Boxes partition_boxes(const TreeView& tree, Index dimension);

}  // namespace interpolearn
