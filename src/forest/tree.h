#pragma once

#include <cstdint>
#include <vector>

#include "support/matrix.h"

namespace interpolearn {

using Row = std::uint32_t;

// The training outcome: numbers, or the indicators of classes.
struct Outcome {
  ConstView y;
  const int* classes = nullptr;  // of each row, if y holds indicators
};

// One node format serves every kind of tree. `links` starts with the link to the root; then each
// split has its feature, and the links to its left (x <= threshold) and right children.
// A link is a later split, an empty leaf, or a leaf with a payload. The first `shared` payloads
// name a training row (or a class) whose outcome the leaf repeats, which is all that most leaves
// need. Later ones name a column of `values`: the leaf's means, then its mass.
// A leaf is known by its slot: the place of its link.
constexpr int kEmptyLeaf = -1;
constexpr int leaf_link(Index payload) { return static_cast<int>(-2 - payload); }
constexpr Index payload_of(int link) { return -2 - Index{link}; }
constexpr Index feature_slot(Index split) { return 1 + 3 * split; }

struct Tree {
  Vector thresholds;
  std::vector<int> links;
  Vector values;
};

// A tree read in place, from memory that may be damaged.
struct TreeView {
  const double* thresholds;
  Index splits;
  const int* links;  // 1 + 3 splits of them
  ConstView values;
};

}  // namespace interpolearn
