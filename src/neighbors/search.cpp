#include "neighbors/search.h"

#include <algorithm>
#include <numeric>

#include "linalg/points.h"
#include "neighbors/kd_tree.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

using Visit = std::function<void(Index, const Neighbours&)>;

// Building a tree costs about as much as measuring this many queries against every point.
constexpr Index kQueriesWorthATree = 100;

class TreeSearch {
 public:
  TreeSearch(const KdTree& tree, ConstView queries, Wanted wanted)
      : tree_(tree),
        queries_(queries),
        collector_(wanted, queries.cols),
        query_(queries.cols),
        offsets_(queries.cols) {}

  // Returns the number of points measured.
  Index run(Index q) {
    for (Index j = 0; j < queries_.cols; ++j) query_[j] = queries_(q, j);
    collector_.restart();
    return tree_.search(query_.data(), collector_, offsets_.data());
  }
  const Neighbours& found() { return collector_.finish(); }

 private:
  const KdTree& tree_;
  ConstView queries_;
  Collector collector_;
  Vector query_;
  Vector offsets_;
};

bool tree_pays(const KdTree& tree, Index points, ConstView queries, Wanted wanted) {
  constexpr Index kTrials = 16;
  TreeSearch trial(tree, queries, wanted);
  Index measured = 0;
  for (Index k = 0; k < kTrials; ++k) measured += trial.run(k * queries.rows / kTrials);
  // A tile measures a pair about three times as fast as a leaf does; but it holds what it finds
  // for a whole block of queries, which within a radius may be everything.
  return wanted.count == 0 || 3 * measured < kTrials * points;
}

void search_all_pairs(ConstView places, ConstView queries, Wanted wanted, const Visit& visit) {
  constexpr Index kTile = 256;
  const Points points(places);
  const Points asked(queries);
  std::vector<int> sites(places.rows);
  std::iota(sites.begin(), sites.end(), 0);
  parallel_ranges(queries.rows, kQueryBlock, [&](Index first, Index count) {
    std::vector<Collector> collectors(count, Collector(wanted, places.cols));
    const Matrix room =
        padded_matrix(kTile + kPanelPoints, count);  // a stride that spares the cache
    for (Index i = 0; i < places.rows; i += kTile) {
      check_cancelled();
      const MatrixView tile = room.row_range(0, std::min(kTile, places.rows - i));
      squared_distances(points, i, asked, first, tile);
      for (Index q = 0; q < count; ++q) collectors[q].offer(tile.col(q), &sites[i], tile.rows);
    }
    for (Index q = 0; q < count; ++q) visit(first + q, collectors[q].finish());
  });
}

}  // namespace

void search(ConstView places, ConstView queries, Wanted wanted, const Visit& visit) {
  if (queries.rows < kQueriesWorthATree) return search_all_pairs(places, queries, wanted, visit);
  const KdTree tree(places);
  if (!tree_pays(tree, places.rows, queries, wanted))
    return search_all_pairs(places, queries, wanted, visit);
  parallel_ranges(queries.rows, kQueryBlock, [&](Index first, Index count) {
    TreeSearch searcher(tree, queries, wanted);
    for (Index q = first; q < first + count; ++q) {
      if (searcher.run(q) > 10000) check_cancelled();
      visit(q, searcher.found());
    }
  });
}

}  // namespace interpolearn
