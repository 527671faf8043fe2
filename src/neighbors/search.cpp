#include "neighbors/search.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "linalg/points.h"
#include "neighbors/kd_tree.h"
#include "neighbors/screen.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

constexpr Index kQueryBlock = 128;

using Visit = std::function<void(Index, const Neighbours&)>;

std::vector<int> counting(Index count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

class TreeSearch {
 public:
  TreeSearch(const KdTree& tree, ConstView queries, Wanted wanted)
      : tree_(tree),
        queries_(queries),
        collector_(wanted, {tie_factor(queries.cols)}),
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

Index measured_per_query(const KdTree& tree, ConstView queries, Wanted wanted) {
  constexpr Index kTrials = 16;
  TreeSearch trial(tree, queries, wanted);
  Index measured = 0;
  for (Index k = 0; k < kTrials; ++k) measured += trial.run(k * queries.rows / kTrials);
  return measured / kTrials;
}

// Judged by a tree over an eighth of the points, which costs far less to build.
bool tree_is_hopeless(ConstView places, ConstView queries, Wanted wanted) {
  Indices rows = sequence(places.rows / 8);
  for (Index& row : rows) row *= 8;
  const Matrix some = gather(places, rows, sequence(places.cols));
  return some.rows >= 2000 &&
         10 * measured_per_query(KdTree(some), queries, {ceil_div(wanted.count, 8)}) >
             9 * some.rows;
}

std::vector<Collector> measure_all(const Points& points, const std::vector<int>& sites,
                                   ConstView queries, Wanted wanted) {
  constexpr Index kTile = 256;
  const Points asked(queries);
  std::vector<Collector> collectors(queries.rows, Collector(wanted, {tie_factor(queries.cols)}));
  const Matrix room =
      padded_matrix(kTile + kPanelPoints, queries.rows);  // a stride that spares the cache
  for (Index i = 0; i < points.size(); i += kTile) {
    check_cancelled();
    const MatrixView tile = room.row_range(0, std::min(kTile, points.size() - i));
    squared_distances(points, i, asked, 0, tile);
    for (Index q = 0; q < queries.rows; ++q) collectors[q].offer(tile.col(q), &sites[i], tile.rows);
  }
  return collectors;
}

// Replaces each query's candidates by those that are its neighbours.
void measure_candidates(ConstView places, ConstView queries, Wanted wanted,
                        std::vector<Collector>& collectors) {
  std::vector<std::pair<int, int>> pairs;  // a site and a query
  for (int q = 0; q < queries.rows; ++q) {
    for (const Neighbour& candidate : collectors[q].finish()) pairs.emplace_back(candidate.site, q);
    collectors[q] = Collector(wanted, {tie_factor(queries.cols)});
  }
  std::sort(pairs.begin(), pairs.end());
  Vector gaps(pairs.size()), squares(pairs.size());
  for (Index j = 0; j < places.cols; ++j) {
    check_cancelled();
    const double *own = places.col(j), *asked = queries.col(j);
    for (Index k = 0; k < length(pairs); ++k)
      gaps[k] = own[pairs[k].first] - asked[pairs[k].second];
    kernels().add_squared_gaps(gaps.data(), 0, squares.data(), length(pairs));
  }
  for (Index k = 0; k < length(pairs); ++k)
    collectors[pairs[k].second].offer({squares[k], pairs[k].first});
}

void search_all_pairs(ConstView places, ConstView queries, Wanted wanted, const Visit& visit) {
  const auto report = [&](Index first, std::vector<Collector> found) {
    for (Index q = 0; q < length(found); ++q) visit(first + q, found[q].finish());
  };
  // Each block costs the screen a pass over the places. No neighbour depends on the blocks.
  const bool screened = Screen::suits(places, queries.rows, wanted);
  const Index threads = concurrency(queries.rows / 24);
  const Index block = screened
                          ? ceil_div(queries.rows, threads * ceil_div(queries.rows, 256 * threads))
                          : kQueryBlock;
  std::vector<char> done(ceil_div(queries.rows, block));
  if (screened) {
    const Screen screen(places);
    parallel_ranges(queries.rows, block, [&](Index first, Index count) {
      auto found = screen.candidates(queries.row_range(first, count), wanted.count);
      if (!found) return;
      measure_candidates(places, queries.row_range(first, count), wanted, *found);
      report(first, std::move(*found));
      done[first / block] = 1;
    });
  }
  if (std::count(done.begin(), done.end(), 0) == 0) return;
  const Points points(places);
  const std::vector<int> sites = counting(places.rows);
  parallel_ranges(queries.rows, block, [&](Index first, Index count) {
    if (done[first / block] == 0)
      report(first, measure_all(points, sites, queries.row_range(first, count), wanted));
  });
}

}  // namespace

Indices rows_near(ConstView x, ConstView queries, Index count) {
  constexpr Index kCached = 2048;
  const Index share = ceil_div(ceil_div(x.rows, concurrency(x.rows)), kCached) * kCached;
  // Squares that underflow or overflow are tied here, and told apart by the search proper.
  const Collector blank({count}, {1 + 1e-9, 1e-290});
  const Index shares = ceil_div(x.rows, share);
  std::vector<Collector> collectors(shares * queries.rows, blank);
  parallel_each(shares, share * x.cols * queries.rows, [&](Index s) {
    Vector squares(kCached);
    std::vector<int> rows(kCached);
    for (Index first = s * share; first < std::min((s + 1) * share, x.rows); first += kCached) {
      check_cancelled();
      const Index size = std::min(kCached, x.rows - first);
      std::iota(rows.begin(), rows.end(), static_cast<int>(first));
      for (Index q = 0; q < queries.rows; ++q) {
        std::fill_n(squares.begin(), size, 0.0);
        for (Index j = 0; j < x.cols; ++j)
          kernels().add_squared_gaps(&x(first, j), queries(q, j), squares.data(), size);
        collectors[s * queries.rows + q].offer(squares.data(), rows.data(), size);
      }
    }
  });
  Indices rows;
  for (Index q = 0; q < queries.rows; ++q) {
    Collector all = blank;
    for (Index s = 0; s < shares; ++s) {
      for (const Neighbour& found : collectors[s * queries.rows + q].finish()) all.offer(found);
    }
    for (const Neighbour& found : all.finish()) rows.push_back(found.site);
  }
  std::sort(rows.begin(), rows.end());
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  return rows;
}

void search(ConstView places, ConstView queries, Wanted wanted, const Visit& visit) {
  // Building a tree costs about as much as taking this many queries past every point.
  const bool screened = Screen::suits(places, queries.rows, wanted);
  if (queries.rows < (screened ? 2000 : 100) ||
      (screened && tree_is_hopeless(places, queries, wanted)))
    return search_all_pairs(places, queries, wanted, visit);
  const KdTree tree(places);
  // A tile measures a pair about three times as fast as a leaf does, and a screen eight times; but
  // they hold what they find for a whole block of queries, which within a radius may be everything.
  if (wanted.count > 0 &&
      (screened ? 8 : 3) * measured_per_query(tree, queries, wanted) >= places.rows)
    return search_all_pairs(places, queries, wanted, visit);
  const Indices order = tree.arrange(queries);
  parallel_ranges(queries.rows, kQueryBlock, [&](Index first, Index count) {
    const Matrix block =
        gather(queries, {&order[first], &order[first] + count}, sequence(queries.cols));
    TreeSearch searcher(tree, block, wanted);
    for (Index k = 0; k < count; ++k) {
      if (searcher.run(k) > 10000) check_cancelled();
      visit(order[first + k], searcher.found());
    }
  });
}

}  // namespace interpolearn
