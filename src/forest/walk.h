#pragma once

#include <vector>

#include "forest/tree.h"
#include "support/matrix.h"

namespace interpolearn {

// Takes rows down a tree together, a level at a time, so that their cache misses overlap.
// Every link is checked as it is followed.
class Walker {
 public:
  // The slot of each row's leaf. Its depth goes to `depths`, if given.
  const std::vector<int>& slots(const TreeView& tree, ConstView x, int* depths = nullptr);

 private:
  struct Position {
    int row;
    int split;
  };
  std::vector<Position> moving_;
  std::vector<int> slots_;
};

// Reads what a tree's leaves predict.
class LeafReader {
 public:
  // `shared` is the training outcome, or has no rows if the trees share none.
  LeafReader(ConstView shared, bool classes) : shared_(shared), classes_(classes) {}

  Index outputs() const { return shared_.cols; }

  // Adds the leaf's prediction to `sums`, weighted by its mass or by 1, and returns that weight.
  double add(const TreeView& tree, int slot, bool by_mass, double* sums) const {
    const Index payload = payload_of(tree.links[slot]);
    if (payload < 0) return 0;
    if (classes_ && payload < shared_.cols) {
      sums[payload] += 1;
      return 1;
    }
    if (!classes_ && payload < shared_.rows) {
      for (Index k = 0; k < outputs(); ++k) sums[k] += shared_(payload, k);
      return 1;
    }
    return add_own(tree, payload - (classes_ ? shared_.cols : shared_.rows), by_mass, sums);
  }

 private:
  double add_own(const TreeView& tree, Index column, bool by_mass, double* sums) const;

  ConstView shared_;
  bool classes_;
};

}  // namespace interpolearn
