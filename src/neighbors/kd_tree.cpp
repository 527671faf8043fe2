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
  build_in_parallel(places);
  for (Node& node : nodes_) {
    if (node.coordinate >= 0) continue;
    const auto begin = order_.begin() + node.first;
    node.first = static_cast<int>(sites_.size());
    sites_.insert(sites_.end(), begin, begin + node.count);
    sites_.resize(ceil_div(length(sites_), kPanelPoints) * kPanelPoints);
  }
  points_.emplace(gather(places, Indices(sites_.begin(), sites_.end()), sequence(places.cols)));
}

// A leaf of those points, or their cut, whose `count` is that of the points that now come first.
KdTree::Node KdTree::divide(ConstView places, int first, int count, int depth) {
  const Node leaf{0, 0, -1, first, count};
  if (count <= leaf_size_ || depth >= kDeepest) return leaf;
  check_cancelled();
  int* const begin = &order_[first];
  int* const end = begin + count;
  const Cut cut = choose_cut(places, begin, count);
  const double* column = places.col(cut.coordinate);
  int* middle = begin;
  double right_start = std::numeric_limits<double>::infinity();
  for (int* point = begin; point != end; ++point) {
    const bool left = column[*point] <= cut.threshold;
    std::swap(*point, *middle);
    middle += left ? 1 : 0;
  }
  if (middle == end) return leaf;  // the differences were lost to the unit
  for (const int* point = middle; point != end; ++point)
    right_start = std::min(right_start, column[*point]);
  return {cut.threshold, right_start, static_cast<int>(cut.coordinate), 0,
          static_cast<int>(middle - begin)};
}

void KdTree::build(ConstView places, int first, int count, int depth, std::vector<Node>& nodes) {
  const Node node = divide(places, first, count, depth);
  const Index own = length(nodes);
  nodes.push_back(node);
  if (node.coordinate < 0) return;
  build(places, first, node.count, depth + 1, nodes);
  nodes[own].first = static_cast<int>(length(nodes) - own);
  build(places, first + node.count, count - node.count, depth + 1, nodes);
}

// The top levels are cut one after another, and the subtrees below them built apart. A link to a
// right child is relative, so the parts need only be joined.
void KdTree::build_in_parallel(ConstView places) {
  struct Part {
    int first = 0;
    int count = 0;
    std::vector<Node> nodes;
  };
  int levels = 0;
  while (levels < 6 && places.rows >> levels > 8192) ++levels;
  std::vector<Part> parts(std::size_t{2} << levels);  // the children of part k are 2k and 2k + 1
  parts[1].count = static_cast<int>(places.rows);
  for (int depth = 0; depth <= levels; ++depth) {
    parallel_for(Index{1} << depth, [&](Index offset) {
      const Index k = (Index{1} << depth) + offset;
      Part& part = parts[k];
      if (depth == levels) return build(places, part.first, part.count, depth, part.nodes);
      const Node node = part.nodes.emplace_back(divide(places, part.first, part.count, depth));
      if (node.coordinate < 0) return;
      parts[2 * k] = {part.first, node.count, {}};
      parts[2 * k + 1] = {part.first + node.count, part.count - node.count, {}};
    });
  }
  for (Index k = (Index{1} << levels) - 1; k > 0; --k) {
    std::vector<Node>& nodes = parts[k].nodes;
    if (nodes[0].coordinate < 0) continue;
    nodes[0].first = 1 + static_cast<int>(parts[2 * k].nodes.size());
    for (const Index child : {2 * k, 2 * k + 1})
      nodes.insert(nodes.end(), parts[child].nodes.begin(), parts[child].nodes.end());
  }
  nodes_ = std::move(parts[1].nodes);
}

Indices KdTree::arrange(ConstView queries) const {
  Indices leaves(queries.rows), starts(nodes_.size() + 1), order(queries.rows);
  parallel_each(queries.rows, 32, [&](Index q) {
    Index& at = leaves[q];
    for (const Node* node = nodes_.data(); node->coordinate >= 0; node = &nodes_[at])
      at += queries(q, node->coordinate) <= node->left_end ? 1 : node->first;
  });
  for (const Index leaf : leaves) ++starts[leaf + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (Index q = 0; q < queries.rows; ++q) order[starts[leaves[q]]++] = q;
  return order;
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
