#include "neighbors/kd_tree.h"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include "support/parallel.h"

namespace interpolearn {
namespace {

constexpr Index kSample = 15;
constexpr int kDeepest = 100;
constexpr Index kMeasured = 128;  // points of a leaf at a time

struct Cut {
  Index coordinate;
  double threshold;
};

// The median of a sample, along the coordinate on which it spreads most. The points are distinct,
// so the sample does vary, and both sides get some of it.
Cut choose_cut(ConstView places, const int* points, Index count) {
  const auto value = [&](Index k, Index j) { return places(points[k * count / kSample], j); };
  Index widest = 0;
  double best = -1;
  for (Index j = 0; j < places.cols; ++j) {
    double low = value(0, j), high = low;
    for (Index k = 1; k < kSample; ++k) {
      low = std::min(low, value(k, j));
      high = std::max(high, value(k, j));
    }
    if (high - low > best) widest = j;
    best = std::max(best, high - low);
  }
  std::array<double, kSample> values{};
  for (Index k = 0; k < kSample; ++k) values[k] = value(k, widest);
  std::sort(values.begin(), values.end());
  Index middle = kSample / 2;
  while (middle > 0 && values[middle] == values.back()) --middle;
  return {widest, values[middle]};
}

}  // namespace

KdTree::KdTree(ConstView places) : leaf_size_(places.cols <= 4 ? 32 : 96), order_(places.rows) {
  std::iota(order_.begin(), order_.end(), 0);
  build(places, order_.data(), order_.data() + places.rows, 0, nodes_);
  for (Node& node : nodes_) {
    if (node.coordinate >= 0) continue;
    const auto begin = order_.begin() + node.first;
    node.first = static_cast<int>(sites_.size());
    sites_.insert(sites_.end(), begin, begin + node.count);
    sites_.resize(ceil_div(length(sites_), kPanelPoints) * kPanelPoints);
  }
  points_.emplace(gather(places, Indices(sites_.begin(), sites_.end()), sequence(places.cols)));
}

void KdTree::build(ConstView places, int* begin, int* end, int depth,
                   std::vector<Node>& nodes) const {
  const Index count = end - begin;
  const Index own = length(nodes);
  nodes.push_back({0, 0, -1, static_cast<int>(begin - order_.data()), static_cast<int>(count)});
  if (count <= leaf_size_ || depth == kDeepest) return;
  check_cancelled();
  const Cut cut = choose_cut(places, begin, count);
  const double* column = places.col(cut.coordinate);
  int* middle = begin;
  for (int* point = begin; point != end; ++point) {
    const bool left = column[*point] <= cut.threshold;
    std::swap(*point, *middle);
    middle += left ? 1 : 0;
  }
  if (middle == end) return;  // the differences were lost to the unit
  double right_start = std::numeric_limits<double>::infinity();
  for (const int* point = middle; point != end; ++point)
    right_start = std::min(right_start, column[*point]);

  // A link to a right child is relative, so that subtrees can be built apart and joined.
  std::vector<Node> right;
  const auto child = [&](Index side) {
    side == 0 ? build(places, begin, middle, depth + 1, nodes)
              : build(places, middle, end, depth + 1, right);
  };
  const bool apart = depth == 0 && count > 10000;
  apart ? parallel_for(2, child) : child(0);
  nodes[own] = {cut.threshold, right_start, static_cast<int>(cut.coordinate),
                static_cast<int>(length(nodes) - own), 0};
  if (!apart) return build(places, middle, end, depth + 1, nodes);
  nodes.insert(nodes.end(), right.begin(), right.end());
}

Index KdTree::visit(Index node, double square, const double* query, Collector& collector,
                    double* offsets) const {
  const Node& here = nodes_[node];
  if (here.coordinate < 0) {
    std::array<double, kMeasured> squares;  // written before it is read
    for (Index first = here.first; first < here.first + here.count; first += kMeasured) {
      const Index count = std::min(kMeasured, here.first + here.count - first);
      squared_distances(*points_, first, count, query, squares.data());
      collector.offer(squares.data(), &sites_[first], count);
    }
    return here.count;
  }
  const double past_left = query[here.coordinate] - here.left_end;
  const double before_right = here.right_start - query[here.coordinate];
  const bool left_first = past_left < before_right;
  Index measured = visit(node + (left_first ? 1 : here.first), square, query, collector, offsets);

  // The distance to the far cell differs from that to this one along one coordinate only.
  const double gap = left_first ? before_right : past_left;
  const double before = offsets[here.coordinate];
  const double far = square + (gap * gap - before);
  if (far * (1 - 1e-12) > collector.bound()) return measured;
  offsets[here.coordinate] = gap * gap;
  measured += visit(node + (left_first ? here.first : 1), far, query, collector, offsets);
  offsets[here.coordinate] = before;
  return measured;
}

}  // namespace interpolearn
