#pragma once

#include <vector>

#include "forest/tree.h"
#include "support/matrix.h"
#include "support/random.h"

namespace interpolearn {

// The rows that one tree is grown on, ascending.
struct Sample {
  std::vector<Row> rows;
  Vector weights;  // of every training row, 0 if it is out; empty if all rows are in, with weight 1

  bool weighted() const { return !weights.empty(); }
  double mass(const Row* some, Index count) const {
    if (!weighted()) return real(count);
    double total = 0;
    for (Index i = 0; i < count; ++i) total += weights[some[i]];
    return total;
  }
  double weight(Row row) const { return weighted() ? weights[row] : 1; }
};

// How each tree's sample is drawn. A fit keeps this in place of the samples.
struct Sampling {
  Index rows;
  bool bootstrap = false;
  double fraction = 1;
  Vector case_weights{};
  Key key{0};

  Key tree_key(Index tree) const { return key.child(tree); }
  Sample draw(Index tree) const;
};

}  // namespace interpolearn
