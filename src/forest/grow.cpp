#include "forest/grow.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "forest/cart_rule.h"
#include "forest/theory_rules.h"
#include "linalg/products.h"
#include "support/error.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/pool.h"

namespace interpolearn {
namespace {

constexpr double kBytesPerSplit = 20;

void ignore_leaf(const Row* /*rows*/, Index /*count*/, const double* /*values*/) {}

// The trees are held twice while they pass to the caller.
void require_room(ConstView x, const Outcome& outcome, const ForestSettings& settings, Index trees,
                  double share) {
  if (x.rows > kMostRows)
    throw Error("data", "A tree takes at most 67 million rows: use a sample.");
  const Limits& limits = settings.limits;
  const double rows = real(x.rows) * share;
  double splits = rows / real(limits.leaf_size);
  if (settings.rule == SplitRule::kCentered)
    splits *= 2 + std::max(real(limits.depth) - std::log2(rows), 0.0);
  if (settings.rule == SplitRule::kAdaptive) splits *= 1.5;
  splits = std::min(splits, std::exp2(real(limits.depth)));
  if (limits.leaves > 0) splits = std::min(splits, real(limits.leaves));
  const double mixed = splits < rows ? 8 * real(outcome.y.cols + 1) : 0;
  const double cells = real(x.rows) * real(x.cols);
  require_memory(2 * real(trees) * (splits * (kBytesPerSplit + mixed) + 400) +
                     cells * (16 + 8 * real(concurrency(trees))),
                 "Use fewer trees, or limit them with `max_leaves` or `min_leaf_size`.");
}

// Calls grow(first, count, gains) on runs of items, which share their scratch space. The runs do
// not depend on the threads, so neither does the sum of the gains.
template <class GrowRun>
Vector in_runs(Index items, Index features, const GrowRun& grow) {
  const Index run = ceil_div(items, 256);
  const Matrix gains = Matrix::zeros(features, ceil_div(items, run));
  parallel_ranges(items, run,
                  [&](Index first, Index count) { grow(first, count, gains.col(first / run)); });
  Vector total(features);
  for (Index j = 0; j < gains.cols; ++j) axpy(1, gains.col(j), total.data(), features);
  return total;
}

template <class MakeRule>
Ensemble grow_with(const MakeRule& make_rule, Index features, const Leaves& leaves,
                   const Sampling& sampling, const ForestSettings& settings) {
  Ensemble forest{std::vector<Tree>(settings.trees), {}};
  Pool<decltype(make_rule())> rules(make_rule);
  forest.gains = in_runs(settings.trees, features, [&](Index first, Index count, double* gains) {
    rules.borrow([&](auto& rule) {
      Grower grower(rule, leaves, settings.limits);
      for (Index t = first; t < first + count; ++t) {
        forest.trees[t] = grower.grow(sampling.draw(t), sampling.tree_key(t), gains, ignore_leaf);
        ++current_job().steps_done;
      }
    });
  });
  return forest;
}

Ensemble grow_cart(ConstView x, const Outcome& outcome, const Leaves& leaves,
                   const Sampling& sampling, const ForestSettings& settings) {
  const Ranks ranks(x);
  const auto grow = [&](auto score_type, const Outcome& scored) {
    using Rule = CartRule<std::remove_pointer_t<decltype(score_type)>>;
    const auto make = [&] { return Rule(ranks, scored, settings.mtry, settings.limits.leaf_size); };
    return grow_with(make, x.cols, leaves, sampling, settings);
  };
  const bool classes = outcome.classes != nullptr;
  if (outcome.y.cols == 1 || (classes && outcome.y.cols == 2)) {
    // Of two classes, one indicator says everything, and holds half of the sum of squares.
    Ensemble forest = grow(static_cast<NumberScore<1>*>(nullptr), {outcome.y.col_range(0, 1)});
    for (double& gain : forest.gains) gain *= real(outcome.y.cols);
    return forest;
  }
  return classes ? grow(static_cast<ClassScore*>(nullptr), outcome)
                 : grow(static_cast<NumberScore<0>*>(nullptr), outcome);
}

}  // namespace

Ensemble grow_forest(ConstView x, const Outcome& outcome, const Sampling& sampling,
                     const ForestSettings& settings) {
  require_room(x, outcome, settings, settings.trees,
               sampling.bootstrap ? -std::expm1(-sampling.fraction) : sampling.fraction);
  const Leaves leaves(outcome, settings.sharing);
  if (settings.rule == SplitRule::kCart) return grow_cart(x, outcome, leaves, sampling, settings);
  if (settings.rule == SplitRule::kMedian) {
    const auto make = [&] { return MedianRule(x, settings.limits.leaf_size); };
    return grow_with(make, x.cols, leaves, sampling, settings);
  }
  const Codes codes(x);
  const auto make = [&] { return MidpointRule(x, codes, settings.rule == SplitRule::kAdaptive); };
  return grow_with(make, x.cols, leaves, sampling, settings);
}

Ensemble prune_forest(ConstView x, const Outcome& outcome, const Sampling& sampling,
                      const std::vector<TreeView>& trees, Index leaves, Sharing sharing) {
  const Leaves values(outcome, sharing);
  Ensemble forest{std::vector<Tree>(trees.size()), {}};
  in_runs(length(trees), x.cols, [&](Index first, Index count, double* gains) {
    for (Index t = first; t < first + count; ++t) {
      ReplayRule rule(x, trees[t]);
      Grower grower(rule, values, {std::numeric_limits<Index>::max(), leaves, 1});
      forest.trees[t] = grower.grow(sampling.draw(t), sampling.tree_key(t), gains, ignore_leaf);
    }
  });
  return forest;
}

Ensemble boost(ConstView x, ConstView y, Key key, const ForestSettings& settings, Index copies,
               double shrinkage) {
  const Index rounds = settings.trees;
  require_room(x, {y.col_range(0, 1)}, settings, copies * y.cols * rounds, 1);
  const Ranks ranks(x);
  const Sample everything = Sampling{x.rows}.draw(0);
  Ensemble models{std::vector<Tree>(copies * y.cols * rounds), {}};
  models.gains = in_runs(copies * y.cols, x.cols, [&](Index first, Index count, double* gains) {
    for (Index model = first; model < first + count; ++model) {
      const Matrix residuals = Matrix::copy_of(y.col_range(model % y.cols, 1));
      const Outcome outcome{residuals};
      const Leaves leaves(outcome, Sharing::kNone);
      CartRule<NumberScore<1>> rule(ranks, outcome, settings.mtry, settings.limits.leaf_size);
      Grower grower(rule, leaves, settings.limits);
      // A closed leaf's rows are in no open node, so they can be updated at once.
      const auto update = [&](const Row* rows, Index size, const double* mean) {
        const double step = shrinkage * *mean;
        parallel_each(size, 2, [&](Index i) { residuals(rows[i], 0) -= step; });
      };
      for (Index r = 0; r < rounds; ++r) {
        models.trees[model * rounds + r] =
            grower.grow(everything, key.child(model).child(r), gains, update);
        ++current_job().steps_done;
      }
    }
  });
  return models;
}

}  // namespace interpolearn
