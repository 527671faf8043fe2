#include "forest/theory_rules.h"

#include <algorithm>
#include <limits>

#include "support/error.h"

namespace interpolearn {

std::optional<Split> MidpointRule::find(const Node& node, const Row* rows, State& cell) {
  if (adaptive_) cell.choose_candidates(codes_, rows, node.size(), candidates_);
  if (candidates_.empty()) return std::nullopt;
  const Index feature = candidates_[Stream(node.key).below(length(candidates_))];
  const int cuts = cell.cuts(feature);
  // A cell as narrow as a double cannot be halved: everything goes left.
  return Split{feature, cuts < kCodeBits ? cell_middle(codes_[rows[0]][feature], cuts) : 1};
}

std::pair<Cell, Cell> MidpointRule::descend(const Node& /*node*/, const Row* /*rows*/,
                                            Index /*left*/, const Split& split, State cell) {
  if (cell.cuts(split.feature) < kCodeBits) cell.cut(split.feature);
  return {cell, cell};
}

std::optional<Split> median_split(ConstView x, Index feature, const Row* rows, Index count,
                                  Index leaf_size, Vector& scratch) {
  scratch.resize(count);
  for (Index i = 0; i < count; ++i) scratch[i] = x(rows[i], feature);
  std::nth_element(scratch.begin(), scratch.begin() + count / 2, scratch.end());
  const double middle = scratch[count / 2];
  // The nearest gaps are the two ends of the run of values equal to the middle one.
  Index below = 0;
  Index above = 0;
  double lower = -std::numeric_limits<double>::infinity();
  double upper = -lower;
  for (const double value : scratch) {
    below += value < middle ? 1 : 0;
    above += value > middle ? 1 : 0;
    if (value < middle) lower = std::max(lower, value);
    if (value > middle) upper = std::min(upper, value);
  }
  if (std::max(below, above) < leaf_size) return std::nullopt;
  return Split{feature, below >= above ? midpoint(lower, middle) : midpoint(middle, upper)};
}

std::optional<Split> MedianRule::find(const Node& node, const Row* rows, State& /*state*/) {
  if (node.size() < 2 * leaf_size_) return std::nullopt;
  for (draw_.restart(node.key); draw_.left() > 0;) {
    const auto split = median_split(x_, draw_.next(), rows, node.size(), leaf_size_, scratch_);
    if (split) return split;
  }
  return std::nullopt;
}

std::optional<Split> ReplayRule::find(const Node& /*node*/, const Row* /*rows*/,
                                      State& link) const {
  if (link < 0) return std::nullopt;
  require_intact(link < tree_.splits);
  const Index feature = tree_.links[feature_slot(link)];
  require_intact(feature >= 0 && feature < x_.cols);
  return Split{feature, tree_.thresholds[link]};
}

std::pair<int, int> ReplayRule::descend(const Node& /*node*/, const Row* /*rows*/, Index /*left*/,
                                        const Split& /*split*/, State link) const {
  const int* children = &tree_.links[feature_slot(link) + 1];
  require_intact((children[0] < 0 || children[0] > link) &&
                 (children[1] < 0 || children[1] > link));
  return {children[0], children[1]};
}

}  // namespace interpolearn
