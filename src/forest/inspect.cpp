#include "forest/inspect.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "forest/walk.h"
#include "linalg/products.h"
#include "support/error.h"
#include "support/memory.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

// The sampled rows of one tree, grouped by leaf, and the leaf of each query.
struct Membership {
  std::vector<Row> starts;  // for each slot
  std::vector<Row> rows;
  Vector weights;  // beside `rows`
  std::vector<int> query_slots;

  Membership() = default;
  Membership(const TreeView& tree, ConstView x, const Sample& sample, ConstView queries)
      : starts(feature_slot(tree.splits) + 2), rows(sample.rows.size()), weights(rows.size()) {
    Walker walker;
    query_slots = walker.slots(tree, queries);
    const std::vector<int>& slots = walker.slots(tree, x);
    for (const Row row : sample.rows) ++starts[slots[row] + 2];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (const Row row : sample.rows) {
      const Row place = starts[slots[row] + 1]++;
      rows[place] = row;
      weights[place] = sample.weight(row);
    }
  }

  double mass(int slot) const {
    return std::accumulate(weights.begin() + starts[slot], weights.begin() + starts[slot + 1], 0.0);
  }
};

// Gives each row that shares a leaf with the query its weight there, over the leaf's mass if
// `per_leaf`. Then calls finish(row, total weight).
template <class Finish>
SparseMatrix share_leaves(const std::vector<TreeView>& trees, ConstView x, const Sampling& sampling,
                          ConstView queries, bool per_leaf, const Finish& finish) {
  double bytes = 0;
  for (const TreeView& tree : trees)
    bytes += 12 * real(x.rows + tree.splits) + 4 * real(queries.rows);
  require_memory(bytes, "Use fewer `trees`.");
  std::vector<Membership> members(trees.size());
  parallel_for(length(trees), [&](Index t) {
    members[t] = {trees[t], x, sampling.draw(t), queries};
  });
  Averager::Weigher weigh = [&](Index query, SparseRow& row) {
    double total = 0;
    for (const Membership& tree : members) {
      const int slot = tree.query_slots[query];
      const double mass = tree.mass(slot);
      for (Row k = tree.starts[slot]; k < tree.starts[slot + 1]; ++k) {
        row.add(tree.rows[k], tree.weights[k] / (per_leaf ? mass : 1));
      }
      total += per_leaf && mass > 0 ? 1 : mass;
    }
    finish(row, total);
  };
  return all_weights({queries.rows, x.rows, [&] { return weigh; }});
}

// For each split, the slot of the link to it.
Indices parent_slots(const TreeView& tree) {
  Indices parents(tree.splits);
  for (Index split = 0; split < tree.splits; ++split) {
    for (const Index slot : {feature_slot(split) + 1, feature_slot(split) + 2}) {
      const Index child = tree.links[slot];
      require_intact(child < 0 || (child > split && child < tree.splits));
      if (child >= 0) parents[child] = slot;
    }
  }
  return parents;
}

void narrow_to_leaf(const TreeView& tree, const Indices& parents, Index slot, const Boxes& boxes,
                    Index box) {
  while (slot > 0) {
    const Index split = (slot - 1) / 3;
    const Index feature = tree.links[feature_slot(split)];
    require_intact(feature >= 0 && feature < boxes.lower.cols);
    boxes.narrow(box, feature, tree.thresholds[split], slot == feature_slot(split) + 2);
    slot = parents[split];
  }
}

}  // namespace

void locate_leaves(const std::vector<TreeView>& trees, ConstView queries, int* slots, int* depths) {
  parallel_for(length(trees), [&](Index t) {
    Walker walker;
    const std::vector<int>& found = walker.slots(trees[t], queries, depths + t * queries.rows);
    std::copy(found.begin(), found.end(), slots + t * queries.rows);
  });
}

SparseMatrix forest_weights(const Forest& forest, ConstView x, const Sampling& sampling,
                            ConstView queries) {
  const double whole = real(length(forest.trees));
  return share_leaves(
      forest.trees, x, sampling, queries, forest.aggregate != Aggregate::kKernel,
      [&](SparseRow& row, double total) { normalise(row, forest.aggregate, total, whole); });
}

SparseMatrix proximities(const std::vector<TreeView>& trees, ConstView x, ConstView queries) {
  return share_leaves(trees, x, {x.rows}, queries, false, [&](SparseRow& row, double /*total*/) {
    row.scale(1 / real(length(trees)));
  });
}

Matrix boosted_weights(const std::vector<TreeView>& trees, ConstView x, ConstView queries,
                       double shrinkage, bool intercept) {
  const Index n = x.rows;
  require_doubles(3 * real(n) * real(n + queries.rows),
                  "The weights of a boosted model are dense: use fewer rows.");
  // A column for each training row and then each query: its weights so far.
  const Matrix weights(n, n + queries.rows);
  fill(weights, intercept ? 1 / real(n) : 0);
  const Sample everything = Sampling{n}.draw(0);
  for (const TreeView& tree : trees) {
    const Membership leaves(tree, x, everything, queries);
    parallel_each(feature_slot(tree.splits), n * n / (tree.splits + 1), [&](Index slot) {
      const Row* first = leaves.rows.data() + leaves.starts[slot];
      const Row* last = leaves.rows.data() + leaves.starts[slot + 1];
      if (first == last) return;
      // The leaf predicts the mean of its rows' residuals, y_i less the prediction so far.
      Vector step(n);
      const double share = shrinkage / real(last - first);
      for (const Row* row = first; row != last; ++row) {
        step[*row] += share;
        axpy(-share, weights.col(*row), step.data(), n);
      }
      for (const Row* row = first; row != last; ++row) axpy(1, step.data(), weights.col(*row), n);
      for (Index q = 0; q < queries.rows; ++q) {
        if (leaves.query_slots[q] == slot) axpy(1, step.data(), weights.col(n + q), n);
      }
    });
  }
  return Matrix::transpose_of(weights.col_range(n, queries.rows));
}

Boxes unbounded_boxes(Index points, Index dimension) {
  Boxes boxes{Matrix(points, dimension), Matrix(points, dimension)};
  fill(boxes.lower, -std::numeric_limits<double>::infinity());
  fill(boxes.upper, std::numeric_limits<double>::infinity());
  return boxes;
}

Boxes leaf_boxes(const std::vector<TreeView>& trees, ConstView points) {
  Boxes boxes = unbounded_boxes(points.rows, points.cols);
  Walker walker;
  for (const TreeView& tree : trees) {
    const Indices parents = parent_slots(tree);
    const std::vector<int>& slots = walker.slots(tree, points);
    parallel_each(points.rows, 100,
                  [&](Index i) { narrow_to_leaf(tree, parents, slots[i], boxes, i); });
  }
  return boxes;
}

Boxes partition_boxes(const TreeView& tree, Index dimension) {
  Boxes boxes = unbounded_boxes(tree.splits + 1, dimension);
  const Indices parents = parent_slots(tree);
  Index box = 0;
  for (Index slot = 0; slot < feature_slot(tree.splits); ++slot) {
    if (slot % 3 == 1 || tree.links[slot] >= 0) continue;
    require_intact(box <= tree.splits);
    narrow_to_leaf(tree, parents, slot, boxes, box++);
  }
  return boxes;
}

}  // namespace interpolearn
