#include "forest/kept_orders.h"

#include <algorithm>

#include "linalg/kernels.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

// Sorting one feature on demand costs about as much as keeping this many.
constexpr Index kKeptPerSorted = 10;

}  // namespace

KeptOrders::KeptOrders(const Ranks& ranks, Index mtry) : ranks_(ranks), columns_(ranks.x().cols) {
  const ConstView x = ranks.x();
  for (Index j = 0; j < x.cols && kKeptPerSorted * mtry >= x.cols; ++j) {
    columns_[j] = length(features_);
    if (!ranks.is_few_valued(j)) features_.push_back(j);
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
  parallel_each(count, 1,
                [=, flags = goes_right_.data()](Index i) { flags[rows[i]] = i >= left ? 1 : 0; });
  parallel_each(length(features_), count, [&](Index k) {
    Row* to = place(features_[k], node.depth + 1) + node.begin;
    kernels().partition(of(features_[k], node), count, left, goes_right_.data(), to);
  });
}

}  // namespace interpolearn
