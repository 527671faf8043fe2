#include "forest/predict.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "linalg/products.h"
#include "support/error.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

// The running sums of some rows. Each row adds its trees in order, so blocks can be of any size.
class Votes {
 public:
  Votes(const Forest& forest, Index rows)
      : forest_(forest),
        sums_(Matrix::zeros(forest.reader.outputs(), rows)),
        weights_(rows),
        trees_(rows) {}

  void add(Index row, const TreeView& tree, int slot) {
    weights_[row] +=
        forest_.reader.add(tree, slot, forest_.aggregate == Aggregate::kKernel, sums_.col(row));
    ++trees_[row];
  }

  void write(MatrixView out) const {
    for (Index i = 0; i < out.rows; ++i) {
      const double whole = trees_[i];
      const double rest = fallback_share(forest_.aggregate, weights_[i], whole);
      const double divisor = forest_.aggregate == Aggregate::kAll ? whole : weights_[i];
      for (Index k = 0; k < out.cols; ++k) {
        const double leaves = weights_[i] > 0 ? sums_(k, i) / divisor : 0;
        out(i, k) = whole == 0 ? std::numeric_limits<double>::quiet_NaN()
                               : leaves + (rest > 0 ? rest * forest_.fallback[k] : 0);
      }
    }
  }

 private:
  const Forest& forest_;
  Matrix sums_;
  Vector weights_;
  std::vector<int> trees_;
};

// Large enough for a tree's upper levels to be reused from the cache, and small enough to share
// out.
Index block_rows(ConstView x) {
  const Index most = std::clamp((Index{1} << 17) / x.cols, Index{64}, Index{8192});
  return std::clamp(ceil_div(x.rows, concurrency(x.rows)), Index{16}, most);
}

Indices out_of_bag_rows(const Sampling& sampling, Index tree) {
  const Sample sample = sampling.draw(tree);
  Indices rows;
  for (Index i = 0; i < sampling.rows; ++i) {
    if (sample.weight(static_cast<Row>(i)) == 0) rows.push_back(i);
  }
  return rows;
}

double tree_error(const Forest& forest, const TreeView& tree, ConstView x, ConstView y,
                  Walker& walker) {
  const std::vector<int>& slots = walker.slots(tree, x);
  Vector prediction(y.cols);
  double squares = 0;
  for (Index i = 0; i < x.rows; ++i) {
    std::fill(prediction.begin(), prediction.end(), 0.0);
    if (forest.reader.add(tree, slots[i], false, prediction.data()) == 0)
      prediction = forest.fallback;
    for (Index k = 0; k < y.cols; ++k) squares += std::pow(prediction[k] - y(i, k), 2);
  }
  return squares / real(x.rows);
}

}  // namespace

Matrix predict_forest(const Forest& forest, ConstView x, const Indices& counts) {
  const Index outputs = forest.reader.outputs();
  Matrix predictions(x.rows, outputs * length(counts));
  parallel_ranges(x.rows, block_rows(x), [&](Index first, Index count) {
    const Matrix block = Matrix::copy_of(x.row_range(first, count));
    Votes votes(forest, count);
    Walker walker;
    Index t = 0;
    for (Index place = 0; place < length(counts); ++place) {
      for (; t < counts[place]; ++t) {
        const std::vector<int>& slots = walker.slots(forest.trees[t], block);
        for (Index i = 0; i < count; ++i) votes.add(i, forest.trees[t], slots[i]);
      }
      votes.write(predictions.block(first, place * outputs, count, outputs));
    }
  });
  return predictions;
}

Matrix predict_out_of_bag(const Forest& forest, ConstView x, const Sampling& sampling) {
  constexpr Index kAtOnce = 32;
  Votes votes(forest, x.rows);
  for (Index first = 0; first < length(forest.trees); first += kAtOnce) {
    const Index count = std::min(kAtOnce, length(forest.trees) - first);
    std::vector<Indices> rows(count);
    std::vector<Walker> walkers(count);
    std::vector<const int*> slots(count);
    parallel_for(count, [&](Index k) {
      rows[k] = out_of_bag_rows(sampling, first + k);
      slots[k] =
          walkers[k].slots(forest.trees[first + k], gather(x, rows[k], sequence(x.cols))).data();
    });
    for (Index k = 0; k < count; ++k) {
      for (Index i = 0; i < length(rows[k]); ++i)
        votes.add(rows[k][i], forest.trees[first + k], slots[k][i]);
    }
  }
  Matrix predictions(x.rows, forest.reader.outputs());
  votes.write(predictions);
  return predictions;
}

Vector permutation_importance(const Forest& forest, ConstView x, ConstView y,
                              const Sampling* sampling, Key key) {
  const Index trees = length(forest.trees);
  const Matrix rises = Matrix::zeros(x.cols, trees);
  parallel_for(trees, [&](Index t) {
    const TreeView& tree = forest.trees[t];
    const Indices rows = sampling != nullptr ? out_of_bag_rows(*sampling, t) : sequence(x.rows);
    if (rows.empty()) return;
    const Matrix part = gather(x, rows, sequence(x.cols));
    const Matrix truth = gather(y, rows, sequence(y.cols));
    Walker walker;
    const double before = tree_error(forest, tree, part, truth, walker);
    std::vector<char> used(x.cols);
    for (Index s = 0; s < tree.splits; ++s) {
      const Index j = tree.links[feature_slot(s)];
      require_intact(j >= 0 && j < x.cols);
      if (std::exchange(used[j], 1) != 0) continue;
      const Indices order = Stream(key.child(t).child(j)).permutation(part.rows);
      for (Index i = 0; i < part.rows; ++i) part(i, j) = x(rows[order[i]], j);
      rises(j, t) = tree_error(forest, tree, part, truth, walker) - before;
      for (Index i = 0; i < part.rows; ++i) part(i, j) = x(rows[i], j);
    }
  });
  Vector importance(x.cols);
  for (Index t = 0; t < trees; ++t) axpy(1 / real(trees), rises.col(t), importance.data(), x.cols);
  return importance;
}

}  // namespace interpolearn
