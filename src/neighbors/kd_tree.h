#pragma once

#include <optional>
#include <vector>

#include "linalg/points.h"
#include "neighbors/collector.h"
#include "support/matrix.h"

namespace interpolearn {

// A k-d tree over distinct points, whose leaves are measured a register at a time.
class KdTree {
 public:
  explicit KdTree(ConstView places);

  // Offers the collector all that can matter to it. Returns the number of points measured.
  // `offsets` is scratch space of the points' dimension, all zeros before and after.
  Index search(const double* query, Collector& collector, double* offsets) const {
    return visit(0, 0, query, collector, offsets);
  }

  // The queries in the order of their leaves. Searched in turn, each finds its cells in the cache.
  Indices arrange(ConstView queries) const;

 private:
  // The left child follows its parent.
  struct Node {
    double left_end;  // along the coordinate that is cut
    double right_start;
    int coordinate;  // or -1, for a leaf
    int first;       // the right child; or a leaf's first point
    int count;
  };

  Node divide(ConstView places, int first, int count, int depth);
  void build(ConstView places, int first, int count, int depth, std::vector<Node>& nodes);
  void build_in_parallel(ConstView places);
  Index visit(Index node, double square, const double* query, Collector& collector,
              double* offsets) const;

  Index leaf_size_;
  std::vector<int> order_;
  std::vector<Node> nodes_;
  std::vector<int> sites_;  // of the points, in which each leaf starts a panel
  std::optional<Points> points_;
};

}  // namespace interpolearn
