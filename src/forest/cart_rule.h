#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "forest/cut_search.h"
#include "forest/feature_draw.h"
#include "forest/grower.h"
#include "forest/kept_orders.h"
#include "forest/ranks.h"
#include "forest/scores.h"
#include "support/parallel.h"

namespace interpolearn {

// Breiman's rule: the best exact cut along `mtry` features, drawn among those that vary in the
// node. Of equal cuts the one drawn first stands, whatever the rounding.
template <class Score>
class CartRule {
 public:
  struct State {};

  CartRule(const Ranks& ranks, const Outcome& outcome, Index mtry, Index leaf_size)
      : ranks_(ranks),
        score_(outcome),
        mtry_(mtry),
        leaf_size_(leaf_size),
        draw_(ranks.x().cols),
        orders_(ranks, mtry),
        bins_(kFewValues * (outcome.y.cols + 1)),
        scratch_(outcome.y.cols),
        inverses_(Score::kSingle ? outcome.y.rows + 1 : 0),
        factors_(inverses_.size()) {
    for (Index i = 1; i < length(inverses_); ++i) inverses_[i] = 1 / real(i);
  }

  State start(const Sample& sample) {
    sample_ = &sample;
    orders_.start(sample);
    return {};
  }

  std::optional<Split> find(const Node& node, const Row* rows, State& /*state*/) {
    const Index count = node.size();
    if (count < 2 * leaf_size_ || !score_.prepare(rows, count, *sample_)) return std::nullopt;
    draw_.restart(node.key);
    if (count == 2) return split_pair(rows);
    limits_ = {count, leaf_size_, 1e-11 * score_.squares()};
    factors_ready_ = false;

    // A small node soon meets a feature that parts it as well as any could.
    const double enough = best_possible(rows, count) - limits_.tolerance;
    const Index batch = count <= kTiny ? 2 : count <= 16 && mtry_ > 8 ? 4 : mtry_;
    Trial best{0, {Cut::kNoRoom / 2}, false};
    for (Index wanted = mtry_; draw_.left() > 0 && best.cut.score < enough;) {
      if (wanted <= 0 && found(best.cut)) break;
      search(node, rows, std::clamp(wanted, Index{1}, std::min(draw_.left(), batch)));
      for (const Trial& trial : tried_) wanted -= trial.cut.score == Cut::kConstant ? 0 : 1;
      best = winner(node, rows, best);
    }
    if (!found(best.cut)) return std::nullopt;
    return split_between(best.feature, best.cut.lower, best.cut.upper, best.cut.score);
  }

  double threshold(const Split& split) const {
    return midpoint(ranks_.x()(split.lower, split.feature), ranks_.x()(split.upper, split.feature));
  }

  auto goes_right(const Split& split) const {
    const Row* ranks = ranks_.of(split.feature);
    return [ranks, last = ranks[split.lower]](Row row) { return ranks[row] > last; };
  }

  std::pair<State, State> descend(const Node& node, const Row* rows, Index left,
                                  const Split& /*split*/, State /*state*/) {
    orders_.divide(node, rows, left);
    return {};
  }

 private:
  static constexpr Index kTiny = 4;

  struct Trial {
    Index feature;
    Cut cut;
    bool bound;  // its score is an upper bound, and its place unknown
  };

  static bool found(const Cut& cut) { return cut.score > Cut::kNoRoom / 2; }

  Split split_between(Index feature, Row lower, Row upper, double score) const {
    const double gain = std::max(score, 0.0) / score_.unit() / score_.unit();
    return {feature, 0, gain, lower, upper};
  }

  // Any feature that tells two rows apart is as good as any other.
  std::optional<Split> split_pair(const Row* rows) {
    while (draw_.left() > 0) {
      const Index feature = draw_.next();
      const Row* ranks = ranks_.of(feature);
      if (ranks[rows[0]] == ranks[rows[1]]) continue;
      const Index lower = ranks[rows[0]] < ranks[rows[1]] ? 0 : 1;
      return split_between(feature, rows[lower], rows[1 - lower], score_.squares());
    }
    return std::nullopt;
  }

  // No cut beats the best one in the order of the outcome itself.
  double best_possible(const Row* rows, Index count) {
    if constexpr (Score::kSingle) {
      if ((count <= kTiny || (count <= 16 && mtry_ >= 4 * count)) && !sample_->weighted()) {
        const double* centred = score_.centred();
        double best = 0;
        for (Index i = 0; i < count; ++i) {
          double sum = 0;
          Index left = 0;
          for (Index j = 0; j < count; ++j) {
            const Index below = centred[rows[j]] <= centred[rows[i]] ? 1 : 0;
            sum += real(below) * centred[rows[j]];
            left += below;
          }
          best = std::max(best, sum * sum * (inverses_[left] + inverses_[count - left]));
        }
        return best;
      }
    }
    return score_.squares();
  }

  const Row* sorted(Index feature, const Node& node, const Row* rows, Index place = 0) {
    return orders_.covers(node) ? orders_.of(feature, node)
                                : sorter_.sort(ranks_, feature, rows, node.size(), place);
  }

  // Draws `count` more features, and leaves their best cuts in tried_.
  void search(const Node& node, const Row* rows, Index count) {
    tried_.resize(count);
    plain_.clear();
    for (Index k = 0; k < count; ++k) {
      const Index feature = draw_.next();
      Trial& trial = tried_[k] = {feature, {}, false};
      if (ranks_.distinct(feature) == 1) continue;
      if (ranks_.is_few_valued(feature)) {
        trial.cut =
            search_counted(score_, rows, ranks_, feature, limits_, bins_.data(), scratch_.data());
      } else if (Score::kSingle) {
        plain_.push_back(k);
      } else {
        trial.cut = search_exactly(feature, sorted(feature, node, rows));
      }
    }
    if constexpr (Score::kSingle) search_plain(node, rows);
  }

  Cut search_exactly(Index feature, const Row* order) {
    return search_sorted(score_, order, ranks_.of(feature), limits_, scratch_.data());
  }

  PlainScan plain_scan() {
    parallel_each(factors_ready_ ? 0 : limits_.count, 2, [&, count = limits_.count](Index left) {
      factors_[left] = inverses_[left] + inverses_[count - left];
    });
    factors_ready_ = true;
    return {score_.centred(), sample_->weights.data(), factors_.data(), score_.mass(), limits_};
  }

  void search_plain(const Node& node, const Row* rows) {
    if (plain_.empty()) return;
    const PlainScan scan = plain_scan();
    // Single features keep more threads busy. Their scores are the same in any company.
    const Index width = node.size() > 4096 && concurrency(2) > 1 ? 1 : 4;
    const auto search_group = [&](Index group) {
      const Index* members = &plain_[width * group];
      const Index size = std::min(width, length(plain_) - width * group);
      std::array<const Row*, 4> orders{};
      for (Index k = 0; k < 4; ++k) {
        orders[k] = k < size ? sorted(tried_[members[k]].feature, node, rows, k) : orders[0];
      }
      std::array<double, 4> scores{};
      sample_->weighted() ? scan.best_scores<true>(orders.data(), size, scores.data())
                          : scan.best_scores<false>(orders.data(), size, scores.data());
      for (Index k = 0; k < size; ++k) {
        Trial& trial = tried_[members[k]];
        const Row* ranks = ranks_.of(trial.feature);
        trial.bound = ranks[orders[k][0]] != ranks[orders[k][node.size() - 1]];
        if (trial.bound) trial.cut.score = scores[k];
      }
    };
    const Index groups = ceil_div(length(plain_), width);
    // Sorting on demand shares its scratch space, so only kept orders are searched in parallel.
    if (orders_.covers(node)) return parallel_each(groups, 4 * node.size(), search_group);
    for (Index group = 0; group < groups; ++group) search_group(group);
  }

  // The best of `best` and the trials. A bound is made exact only if it would win.
  Trial winner(const Node& node, const Row* rows, Trial best) {
    for (;;) {
      Trial* leader = &best;
      for (Trial& trial : tried_) {
        const double margin = found(leader->cut) ? limits_.tolerance : 0;
        leader = trial.cut.score > leader->cut.score + margin ? &trial : leader;
      }
      if (!leader->bound) return *leader;
      if constexpr (Score::kSingle) make_exact(*leader, sorted(leader->feature, node, rows));
    }
  }

  void make_exact(Trial& trial, const Row* order) {
    const PlainScan scan = plain_scan();
    const Index left = sample_->weighted() ? scan.locate<true>(order, trial.cut.score)
                                           : scan.locate<false>(order, trial.cut.score);
    const Row* ranks = ranks_.of(trial.feature);
    const bool tied = ranks[order[left - 1]] == ranks[order[left]];
    trial.cut = tied ? search_exactly(trial.feature, order)
                     : Cut{trial.cut.score, order[left - 1], order[left]};
    trial.bound = false;
  }

  const Ranks& ranks_;
  Score score_;
  Index mtry_;
  Index leaf_size_;
  FeatureDraw draw_;
  KeptOrders orders_;
  NodeSorter sorter_;
  const Sample* sample_ = nullptr;

  CutLimits limits_{};
  std::vector<Trial> tried_;
  Indices plain_;  // places in tried_
  Vector bins_;
  Vector scratch_;
  Vector inverses_;
  Vector factors_;
  bool factors_ready_ = false;
};

}  // namespace interpolearn
