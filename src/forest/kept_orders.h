#pragma once

#include <cstdint>
#include <vector>

#include "forest/grower.h"
#include "forest/ranks.h"
#include "forest/sample.h"

namespace interpolearn {

// Keeps the rows of every large node sorted by every many-valued feature, by dividing the parent's
// orders stably. That pays when a fair share of the features is searched at each node; otherwise,
// and in small nodes, a feature is sorted only when it is drawn.
class KeptOrders {
 public:
  KeptOrders(const Ranks& ranks, Index mtry);

  void start(const Sample& sample);

  bool covers(const Node& node) const {
    return !features_.empty() && node.size() > NodeSorter::kSmall;
  }

  const Row* of(Index feature, const Node& node) {
    return node.depth == 0 && !filtered_ ? ranks_.order(feature)
                                         : place(feature, node.depth) + node.begin;
  }

  // The first `left` of the node's rows go left.
  void divide(const Node& node, const Row* rows, Index left);

 private:
  // Levels alternate between two arrays. Open nodes never overlap, so that is enough.
  Row* place(Index feature, Index depth) {
    return &orders_[(2 * columns_[feature] + depth % 2) * (ranks_.x().rows + 1)];
  }

  const Ranks& ranks_;
  Indices features_;
  Indices columns_;
  Buffer<Row> orders_;
  std::vector<std::uint8_t> goes_right_;
  bool filtered_ = false;
};

}  // namespace interpolearn
