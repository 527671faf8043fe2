#pragma once

#include <vector>

#include "forest/grower.h"
#include "forest/sample.h"
#include "forest/tree.h"
#include "support/matrix.h"

// Whole forests and boosted models. For the midpoint rules, x is in the unit cube.
namespace interpolearn {

enum class SplitRule { kCart, kMedian, kCentered, kAdaptive };

struct ForestSettings {
  SplitRule rule;
  Index trees;
  Index mtry;
  Limits limits;
  Sharing sharing;
};

struct Ensemble {
  std::vector<Tree> trees;
  Vector gains;  // for each feature, summed over the trees
};

Ensemble grow_forest(ConstView x, const Outcome& outcome, const Sampling& sampling,
                     const ForestSettings& settings);

// The trees as they would have been with a lower limit on their leaves.
Ensemble prune_forest(ConstView x, const Outcome& outcome, const Sampling& sampling,
                      const std::vector<TreeView>& trees, Index leaves, Sharing sharing);

// L2-boosting from zero: `copies` independent models for each column of y, each of
// `settings.trees` rounds. The trees come by copy, then column, then round, and are not shrunk.
Ensemble boost(ConstView x, ConstView y, Key key, const ForestSettings& settings, Index copies,
               double shrinkage);

}  // namespace interpolearn
