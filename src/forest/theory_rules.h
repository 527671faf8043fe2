#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "forest/dyadic.h"
#include "forest/feature_draw.h"
#include "forest/grower.h"
#include "forest/ranks.h"

// The split rules that never look at the outcome.
namespace interpolearn {

// What the rules share that know each threshold at once.
class ValueRule {
 public:
  explicit ValueRule(ConstView x) : x_(x) {}
  static double threshold(const Split& split) { return split.threshold; }
  auto goes_right(const Split& split) const { return exceeds(x_, split); }

 protected:
  ConstView x_;
};

// Halves the cell along a random coordinate: any, or an adaptive tree's candidate.
class MidpointRule : public ValueRule {
 public:
  using State = Cell;

  MidpointRule(ConstView unit, const Codes& codes, bool adaptive)
      : ValueRule(unit), codes_(codes), adaptive_(adaptive), candidates_(sequence(unit.cols)) {}

  State start(const Sample& /*sample*/) const { return Cell(x_.cols); }
  std::optional<Split> find(const Node& node, const Row* rows, State& cell);
  static std::pair<State, State> descend(const Node& node, const Row* rows, Index left,
                                         const Split& split, State cell);

 private:
  const Codes& codes_;
  bool adaptive_;
  Indices candidates_;
};

// The gap between distinct values of a feature whose left count is nearest half of the rows, the
// smaller on a draw. Nothing if the feature is constant, or a side would have too few rows.
std::optional<Split> median_split(ConstView x, Index feature, const Row* rows, Index count,
                                  Index leaf_size, Vector& scratch);

// Cuts at the median of a random feature that varies.
class MedianRule : public ValueRule {
 public:
  struct State {};

  MedianRule(ConstView x, Index leaf_size) : ValueRule(x), leaf_size_(leaf_size), draw_(x.cols) {}

  static State start(const Sample& /*sample*/) { return {}; }
  std::optional<Split> find(const Node& node, const Row* rows, State& state);
  static std::pair<State, State> descend(const Node& /*node*/, const Row* /*rows*/, Index /*left*/,
                                         const Split& /*split*/, State /*state*/) {
    return {};
  }

 private:
  Index leaf_size_;
  FeatureDraw draw_;
  Vector scratch_;
};

// Repeats the splits of a stored tree, so that the builder can cut it back to fewer leaves.
class ReplayRule : public ValueRule {
 public:
  using State = int;  // a link of the stored tree

  ReplayRule(ConstView x, const TreeView& tree) : ValueRule(x), tree_(tree) {}

  State start(const Sample& /*sample*/) const { return tree_.links[0]; }
  std::optional<Split> find(const Node& node, const Row* rows, State& link) const;
  std::pair<State, State> descend(const Node& node, const Row* rows, Index left, const Split& split,
                                  State link) const;

 private:
  TreeView tree_;
};

}  // namespace interpolearn
