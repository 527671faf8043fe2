#include "forest/infinite.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <memory>

#include "forest/dyadic.h"
#include "forest/theory_rules.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

using Rows = std::vector<Row>;

// Adds up the leaves of one query.
class Tally {
 public:
  Tally(Aggregate aggregate, SparseRow& row) : aggregate_(aggregate), row_(row) {}

  void leaf(double probability, const Rows& rows) {
    if (rows.empty()) return;
    const double each =
        aggregate_ == Aggregate::kKernel ? probability : probability / real(length(rows));
    for (const Row row : rows) point(row, each);
  }
  void point(Row row, double weight) {
    row_.add(row, weight);
    total_ += weight;
  }
  // Probabilities that add up to 1 but for rounding leave nothing for the fallback.
  void finish() { normalise(row_, aggregate_, total_, total_ > 1 - 1e-13 ? total_ : 1); }

 private:
  Aggregate aggregate_;
  SparseRow& row_;
  double total_ = 0;
};

// A centered leaf depends only on how many cuts each coordinate gets, and a point is in it if it
// shares that many bits with the query on each.
class CenteredShapes {
 public:
  CenteredShapes(const Codes& codes, Index depth)
      : codes_(codes),
        depth_(depth),
        shared_(codes.size() * codes.dimension()),
        lists_(codes.dimension() + 1) {}

  void visit(const Code* query, Tally& tally) {
    const Index d = codes_.dimension();
    lists_[0].clear();
    for (Index i = 0; i < codes_.size(); ++i) {
      // From the last coordinate back, so that each entry is the reach of those from it on.
      Index reach = 0;
      for (Index j = d - 1; j >= 0; --j)
        shared_[i * d + j] = reach += shared_bits(query[j], codes_[i][j]);
      if (reach >= depth_) lists_[0].push_back(static_cast<Row>(i));
    }
    share_out(0, depth_, 1, tally);
  }

 private:
  void share_out(Index j, Index cuts, double probability, Tally& tally) {
    const Index d = codes_.dimension();
    if (j == d - 1 || cuts == 0) return tally.leaf(probability, lists_[j]);
    check_cancelled();
    const double others = real(d - j - 1);
    double binomial = std::pow(others / (others + 1), real(cuts));
    for (Index here = 0; here <= cuts; ++here) {
      lists_[j + 1].clear();
      for (const Row row : lists_[j]) {
        const Index* reach = &shared_[row * d + j];
        if (reach[0] - reach[1] >= here && reach[1] >= cuts - here) lists_[j + 1].push_back(row);
      }
      if (!lists_[j + 1].empty()) share_out(j + 1, cuts - here, probability * binomial, tally);
      binomial *= real(cuts - here) / (real(here + 1) * others);
    }
  }

  const Codes& codes_;
  Index depth_;
  Indices shared_;
  std::vector<Rows> lists_;
};

Rows all_rows(Index count) { return Sampling{count}.draw(0).rows; }

// Pushes probability down a level at a time, merging the paths that reach the same cell with the
// same candidates. Calls visit(probability, rows, cell) for each leaf.
template <class Visit>
void visit_adaptive(const Codes& codes, const Code* query, Index depth, const Visit& visit) {
  struct Reached {
    double probability = 0;
    Rows rows;
  };
  std::map<Cell, Reached> level = {{Cell(codes.dimension()), {1, all_rows(codes.size())}}};
  Indices candidates;
  for (Index cuts = 0; !level.empty(); ++cuts) {
    std::map<Cell, Reached> next;
    for (const auto& [key, reached] : level) {
      check_cancelled();
      Cell cell = key;
      candidates.clear();
      if (reached.rows.size() > 1 && cuts < depth) {
        cell.choose_candidates(codes, reached.rows.data(), length(reached.rows), candidates);
      }
      if (candidates.empty()) visit(reached.probability, reached.rows, cell);
      for (const Index j : candidates) {
        Cell child = cell;
        child.cut(j);
        const auto [place, is_new] = next.try_emplace(std::move(child));
        place->second.probability += reached.probability / real(length(candidates));
        const Code bit = next_bit(cell.cuts(j));
        for (Index k = 0; is_new && k < length(reached.rows); ++k) {
          const Row row = reached.rows[k];
          if (((codes[row][j] ^ query[j]) & bit) == 0) place->second.rows.push_back(row);
        }
      }
    }
    level.swap(next);
  }
}

// Median paths never merge, so this follows each. Calls on_split(split, goes right) on the way.
class MedianPaths {
 public:
  explicit MedianPaths(const InfiniteForest& forest) : forest_(forest), levels_(1) {
    levels_[0].rows = all_rows(forest.x.rows);
  }

  template <class OnLeaf, class OnSplit>
  void visit(ConstView query, const OnLeaf& on_leaf, const OnSplit& on_split, Index depth = 0,
             double probability = 1) {
    if (length(levels_) == depth + 1) levels_.emplace_back();
    Level& level = levels_[depth];
    const Index count = length(level.rows);
    if (count > 8) check_cancelled();
    level.splits.clear();
    const bool divisible = count >= 2 * forest_.limits.leaf_size && depth < forest_.limits.depth;
    for (Index j = 0; j < forest_.x.cols && divisible; ++j) {
      const auto split =
          median_split(forest_.x, j, level.rows.data(), count, forest_.limits.leaf_size, scratch_);
      if (split) level.splits.push_back(*split);
    }
    if (level.splits.empty()) on_leaf(probability, level.rows);
    for (const Split& split : level.splits) {
      const bool right = query(0, split.feature) > split.threshold;
      on_split(split, right);
      Rows& child = levels_[depth + 1].rows;
      child.clear();
      const auto goes_right = exceeds(forest_.x, split);
      for (const Row row : level.rows) {
        if (goes_right(row) == right) child.push_back(row);
      }
      visit(query, on_leaf, on_split, depth + 1, probability / real(length(level.splits)));
    }
  }

 private:
  struct Level {
    Rows rows;
    std::vector<Split> splits;
  };
  const InfiniteForest& forest_;
  std::deque<Level> levels_;  // which keeps references valid as it grows
  Vector scratch_;
};

Averager::Weigher midpoint_weigher(const InfiniteForest& forest, const Codes& codes,
                                   const Codes& queries) {
  const Aggregate aggregate = forest.aggregate;
  const Index depth = forest.limits.depth;
  if (forest.rule == SplitRule::kAdaptive) {
    return [&, aggregate, depth](Index q, SparseRow& row) {
      Tally tally(aggregate, row);
      visit_adaptive(codes, queries[q], depth,
                     [&](double p, const Rows& rows, const Cell&) { tally.leaf(p, rows); });
      tally.finish();
    };
  }
  if (aggregate == Aggregate::kKernel) {
    return [&, kernel = CenteredKernel(codes.dimension(), depth)](Index q, SparseRow& row) mutable {
      Tally tally(Aggregate::kKernel, row);
      for (Row i = 0; i < codes.size(); ++i) tally.point(i, kernel(queries[q], codes[i]));
      tally.finish();
    };
  }
  return [&, aggregate, shapes = CenteredShapes(codes, depth)](Index q, SparseRow& row) mutable {
    Tally tally(aggregate, row);
    shapes.visit(queries[q], tally);
    tally.finish();
  };
}

void set_dyadic_side(const Boxes& boxes, Index i, Index j, Code code, int cuts) {
  const int hidden = kCodeBits - std::min(cuts, kCodeBits);
  boxes.lower(i, j) =
      std::max(boxes.lower(i, j), static_cast<double>(code >> hidden << hidden) * 0x1p-52);
  boxes.upper(i, j) =
      std::min(boxes.upper(i, j), static_cast<double>(((code >> hidden) + 1) << hidden) * 0x1p-52);
}

}  // namespace

Averager infinite_averager(const InfiniteForest& forest, ConstView queries) {
  if (forest.rule != SplitRule::kMedian) {
    const auto codes = std::make_shared<const Codes>(forest.x);
    const auto asked = std::make_shared<const Codes>(queries);
    return {queries.rows, forest.x.rows,
            [&forest, codes, asked] { return midpoint_weigher(forest, *codes, *asked); }};
  }
  return {queries.rows, forest.x.rows, [&forest, queries] {
            return [&forest, queries, paths = MedianPaths(forest)](Index q,
                                                                   SparseRow& row) mutable {
              Tally tally(forest.aggregate, row);
              paths.visit(
                  queries.row_range(q, 1), [&](double p, const Rows& rows) { tally.leaf(p, rows); },
                  [](const Split&, bool) {});
              tally.finish();
            };
          }};
}

Boxes infinite_boxes(const InfiniteForest& forest) {
  const ConstView x = forest.x;
  Boxes boxes = unbounded_boxes(x.rows, x.cols);
  if (forest.rule == SplitRule::kMedian) {
    parallel_for(x.rows, [&](Index i) {
      MedianPaths(forest).visit(
          x.row_range(i, 1), [](double, const Rows&) {},
          [&](const Split& split, bool right) {
            boxes.narrow(i, split.feature, split.threshold, right);
          });
    });
    return boxes;
  }
  const Codes codes(x);
  parallel_for(x.rows, [&](Index i) {
    const auto set_sides = [&](const auto& cuts) {
      for (Index j = 0; j < x.cols; ++j) set_dyadic_side(boxes, i, j, codes[i][j], cuts(j));
    };
    if (forest.rule == SplitRule::kCentered) {
      return set_sides([&](Index) { return static_cast<int>(forest.limits.depth); });
    }
    visit_adaptive(codes, codes[i], forest.limits.depth,
                   [&](double, const Rows&, const Cell& cell) {
                     set_sides([&](Index j) { return cell.cuts(j); });
                   });
  });
  return boxes;
}

}  // namespace interpolearn
