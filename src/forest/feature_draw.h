#pragma once

#include <utility>

#include "support/matrix.h"
#include "support/random.h"

namespace interpolearn {

// Draws features one at a time without replacement, at a cost that follows the number drawn.
class FeatureDraw {
 public:
  explicit FeatureDraw(Index features) : order_(sequence(features)), swaps_(features) {}

  // Undoes the last node's draws, so that a node's features depend on its key alone.
  void restart(Key key) {
    for (; drawn_ > 0; --drawn_) std::swap(order_[drawn_ - 1], order_[swaps_[drawn_ - 1]]);
    stream_ = Stream(key);
  }

  Index left() const { return length(order_) - drawn_; }

  Index next() {
    swaps_[drawn_] = drawn_ + stream_.below(left());
    std::swap(order_[drawn_], order_[swaps_[drawn_]]);
    return order_[drawn_++];
  }

 private:
  Indices order_;
  Indices swaps_;
  Index drawn_ = 0;
  Stream stream_{Key(0)};
};

}  // namespace interpolearn
