#include "forest/kept_orders.h"

#include <algorithm>

#include "support/parallel.h"

namespace interpolearn {
namespace {

// Sorting one feature on demand costs about as much as keeping this many.
constexpr Index kKeptPerSorted = 10;

// Each row is written to the next free place on both sides, and only its own side moves on, so
// nothing branches. A full side spills one place over, which is mended afterwards.
void divide_order(const Row* from, Index count, Index left, const std::uint8_t* goes_right,
                  Row* to) {
  const Row beyond = to[count];
  Row* const right_side = to + left;
  Index right = 0;
#pragma GCC unroll 4
  for (Index i = 0; i < count; ++i) {
    const Row row = from[i];
    const Index side = goes_right[row];
    to[i - right] = row;
    right_side[right] = row;
    right += side;
  }
  *right_side = *std::find_if(from, from + count, [&](Row row) { return goes_right[row] != 0; });
  to[count] = beyond;
}

}  // namespace

KeptOrders::KeptOrders(const Ranks& ranks, Index mtry) : ranks_(ranks), columns_(ranks.x().cols) {
  const ConstView x = ranks.x();
  for (Index j = 0; j < x.cols && kKeptPerSorted * mtry >= x.cols; ++j) {
    columns_[j] = length(features_);
    if (ranks.distinct(j) > kFewValues) features_.push_back(j);
  }
  orders_ = Buffer<Row>(2 * features_.size() * (x.rows + 1));
  goes_right_.resize(x.rows);
}

void KeptOrders::start(const Sample& sample) {
  const Index n = ranks_.x().rows;
  filtered_ = length(sample.rows) < n;
  if (!filtered_) return;
  parallel_each(length(features_), n, [&](Index k) {
    const Row* order = ranks_.order(features_[k]);
    Row* kept = place(features_[k], 0);
    for (Index i = 0; i < n; ++i) {
      *kept = order[i];
      kept += sample.weights[order[i]] > 0 ? 1 : 0;
    }
  });
}

void KeptOrders::divide(const Node& node, const Row* rows, Index left) {
  const Index count = node.size();
  if (features_.empty() || std::max(left, count - left) <= NodeSorter::kSmall) return;
  for (Index i = 0; i < count; ++i) goes_right_[rows[i]] = i >= left ? 1 : 0;
  parallel_each(length(features_), count, [&](Index k) {
    Row* to = place(features_[k], node.depth + 1) + node.begin;
    divide_order(of(features_[k], node), count, left, goes_right_.data(), to);
  });
}

}  // namespace interpolearn
