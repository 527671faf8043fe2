#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "forest/batches.h"
#include "forest/leaves.h"
#include "forest/sample.h"
#include "forest/tree.h"
#include "support/job.h"
#include "support/random.h"

namespace interpolearn {

struct Limits {
  Index depth;
  Index leaves;  // 0 for no limit; with one, the tree grows best first
  Index leaf_size;
};

// A node's rows are a range of one array. Its key follows from its path alone, so a tree is the
// same in whichever order its nodes are grown.
struct Node {
  Index begin;
  Index end;
  Index depth;
  Key key;

  Index size() const { return end - begin; }
};

struct Split {
  Index feature;
  double threshold;
  // Breiman's rule knows these instead of the threshold.
  double gain = 0;  // the fall in the sum of squares
  Row lower = 0;    // rows with the values on either side
  Row upper = 0;
};

// The one tree builder. A Rule has a per-node State, and:
//   State start(const Sample&);
//   std::optional<Split> find(const Node&, const Row* rows, State&);
//   double threshold(const Split&), which is asked last, when its cache misses can overlap;
//   a predicate on rows, goes_right(const Split&);
//   std::pair<State, State> descend(const Node&, const Row* rows, Index left, const Split&, State).
template <class Rule>
class Grower {
 public:
  Grower(Rule& rule, const Leaves& leaves, const Limits& limits)
      : rule_(rule), leaves_(leaves), limits_(limits) {}

  // Adds the gain of each split to gains[feature], and calls on_leaf(rows, count, values) for
  // each leaf that has values of its own.
  template <class OnLeaf>
  Tree grow(const Sample& sample, Key key, double* gains, const OnLeaf& on_leaf) {
    rows_ = sample.rows;
    spare_.resize(rows_.size());
    splits_.clear();
    tree_.values.clear();
    tree_.links.assign(1, kEmptyLeaf);
    const auto close = [&](const Node& node, Index slot) {
      const Index stored = length(tree_.values);
      tree_.links[slot] = leaves_.add(&rows_[node.begin], node.size(), sample, tree_.values);
      if (length(tree_.values) > stored)
        on_leaf(&rows_[node.begin], node.size(), &tree_.values[stored]);
    };
    const auto open = [&](const Node& node, Index slot, State state) {
      if (node.size() > 0 && !offer(node, slot, std::move(state), sample)) close(node, slot);
    };

    open({0, length(rows_), 0, key}, 0, rule_.start(sample));
    while (!open_.empty()) {
      check_cancelled();
      if (best_first()) std::pop_heap(open_.begin(), open_.end());
      Candidate next = std::move(open_.back());
      open_.pop_back();
      const Node& node = next.node;
      if (is_full()) {
        close(node, next.slot);
        continue;
      }
      const Index slot = record(next);
      gains[next.split.feature] += next.split.gain;
      auto states = is_full() ? std::pair<State, State>()
                              : rule_.descend(node, &rows_[node.begin], next.left, next.split,
                                              std::move(next.state));
      const Index middle = node.begin + next.left;
      open({middle, node.end, node.depth + 1, node.key.child(1)}, slot + 2,
           std::move(states.second));
      open({node.begin, middle, node.depth + 1, node.key.child(0)}, slot + 1,
           std::move(states.first));
    }
    tree_.thresholds.resize(splits_.size());
    for (Index s = 0; s < length(splits_); ++s) tree_.thresholds[s] = rule_.threshold(splits_[s]);
    return tree_;
  }

 private:
  using State = typename Rule::State;

  // A node whose split is known, and whose rows are already on their sides.
  struct Candidate {
    Node node;
    Index slot;
    State state;
    Split split;
    Index left;
    float priority;  // rounded, so that the order of summation cannot decide a tie

    bool operator<(const Candidate& other) const {
      return priority != other.priority ? priority < other.priority : slot > other.slot;
    }
  };

  bool best_first() const { return limits_.leaves > 0; }
  bool is_full() const { return best_first() && length(splits_) + 1 >= limits_.leaves; }

  bool offer(const Node& node, Index slot, State state, const Sample& sample) {
    if (node.depth >= limits_.depth || is_full()) return false;
    Row* rows = &rows_[node.begin];
    const std::optional<Split> split = rule_.find(node, rows, state);
    if (!split) return false;
    const Index left = partition(rows, node.size(), rule_.goes_right(*split));
    const double gain = best_first() ? leaves_.gain(rows, left, node.size(), sample) : 0;
    open_.push_back({node, slot, std::move(state), *split, left, static_cast<float>(gain)});
    if (best_first()) std::push_heap(open_.begin(), open_.end());
    return true;
  }

  template <class GoesRight>
  Index partition(Row* rows, Index count, const GoesRight& goes_right) {
    Index right = 0;
    Row* const spare = spare_.data();
    read_then_write<4>(
        count, [&](Index i) { return std::pair(rows[i], Index{goes_right(rows[i])}); },
        [&](Index i, std::pair<Row, Index> item) {
          rows[i - right] = spare[right] = item.first;
          right += item.second;
        });
    std::copy_n(spare_.begin(), right, rows + count - right);
    return count - right;
  }

  Index record(const Candidate& candidate) {
    tree_.links[candidate.slot] = static_cast<int>(splits_.size());
    splits_.push_back(candidate.split);
    tree_.links.push_back(static_cast<int>(candidate.split.feature));
    tree_.links.push_back(kEmptyLeaf);
    tree_.links.push_back(kEmptyLeaf);
    return length(tree_.links) - 3;
  }

  Rule& rule_;
  const Leaves& leaves_;
  Limits limits_;
  std::vector<Row> rows_;
  std::vector<Row> spare_;
  std::vector<Candidate> open_;
  std::vector<Split> splits_;
  Tree tree_;
};

// For the rules that compare values, not ranks.
inline auto exceeds(ConstView x, const Split& split) {
  return [column = x.col(split.feature), t = split.threshold](Row row) { return column[row] > t; };
}

}  // namespace interpolearn
