#include "neighbors/rules.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "linalg/points.h"
#include "neighbors/search.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

constexpr Index kChunk = 512;

// The rows that a site has for a query, which may have given up one of its own.
double rows_at(const Sites& sites, int site, const int* own, Index query) {
  return sites.counts()[site] - (own != nullptr && own[query] == site ? 1 : 0);
}

// The least squared distance of a site that has rows.
double nearest_square(const Sites& sites, const Neighbours& found, const int* own, Index query) {
  double nearest = std::numeric_limits<double>::infinity();
  for (const Neighbour& n : found) {
    if (n.square < nearest && rows_at(sites, n.site, own, query) > 0) nearest = n.square;
  }
  return nearest;
}

// Turns squared distances into weights. They are relative to the nearest site's, so nothing
// overflows, a far query keeps its nearest outcome, and at a training point only that counts.
void apply_window(Window window, double exponent, double bandwidth_squared, double nearest,
                  double* values, Index count) {
  const auto change = [&](const auto& weight) {
    std::transform(values, values + count, values, weight);
  };
  if (window == Window::kGaussian) {
    change([&](double square) { return square - nearest; });
    kernels().map(Function::kExp, -0.5 / std::max(bandwidth_squared, 1e-300), values, count);
  } else if (window == Window::kEpanechnikov) {
    change([&](double square) { return std::max(1 - square / bandwidth_squared, 0.0); });
  } else if (window == Window::kBox || exponent == 0) {
    std::fill_n(values, count, 1.0);
  } else if (nearest == 0) {
    change([](double square) { return square == 0 ? 1.0 : 0.0; });
  } else {
    kernels().inverse_powers(nearest, exponent / 2, values, count);
  }
}

// Hands the sink some neighbours a chunk at a time. `weigh` turns their squares into weights.
template <class Keep, class Weigh>
void send(Index query, Index step, const Neighbour* begin, const Neighbour* end, const Keep& keep,
          const Weigh& weigh, const WeightSink& sink) {
  std::array<int, kChunk> sites;  // both are written before they are read
  std::array<double, kChunk> values;
  while (begin != end) {
    Index count = 0;
    for (; begin != end && count < kChunk; ++begin) {
      sites[count] = begin->site;
      values[count] = begin->square;
      count += keep(*begin) ? 1 : 0;
    }
    weigh(values.data(), count);
    sink({query, step, sites.data(), 0, values.data(), count});
  }
}

void weigh_nearest(const Indices& counts, double exponent, const Sites& sites, ConstView queries,
                   const int* own, const WeightSink& sink) {
  const double ties = tie_factor(queries.cols);
  search(sites.places(), queries, {counts.back() + (own != nullptr ? 1 : 0)},
         [&](Index q, const Neighbours& found) {
           const double nearest = exponent > 0 ? nearest_square(sites, found, own, q) : 0;
           const Neighbour* const first = found.data();
           const Neighbour* const last = first + found.size();
           const Neighbour* tied = first;  // the group that holds the k-th row
           const Neighbour* beyond = first;
           double before = 0;
           double within = 0;
           for (Index step = 0; step < length(counts); ++step) {
             while (before + within < real(counts[step]) && beyond != last) {
               before += std::exchange(within, 0);
               for (tied = beyond; beyond != last && beyond->square <= tied->square * ties;
                    ++beyond)
                 within += rows_at(sites, beyond->site, own, q);
             }
             const auto part = [&](const Neighbour* from, const Neighbour* to, double share) {
               send(
                   q, step, from, to, [](const Neighbour&) { return true; },
                   [&](double* values, Index count) {
                     apply_window(Window::kSingular, exponent, 0, nearest, values, count);
                     for (Index i = 0; i < count && share != 1; ++i) values[i] *= share;
                   },
                   sink);
             };
             const double share = std::min((real(counts[step]) - before) / within, 1.0);
             part(first, share == 1 ? beyond : tied, 1);
             // With nothing nearer the share cancels, and leaving it out keeps a mean exact.
             if (share < 1) part(tied, beyond, before > 0 ? share : 1);
           }
         });
}

void weigh_compact(Window window, double exponent, const Vector& squares, const Sites& sites,
                   ConstView queries, const int* own, const WeightSink& sink) {
  const double ties = tie_factor(queries.cols);
  search(sites.places(), queries, {0, squares.back() * ties},
         [&](Index q, const Neighbours& found) {
           const double nearest = nearest_square(sites, found, own, q);
           for (Index step = 0; step < length(squares); ++step) {
             send(
                 q, step, found.data(), found.data() + found.size(),
                 [&](const Neighbour& n) { return n.square <= squares[step] * ties; },
                 [&](double* values, Index count) {
                   apply_window(window, exponent, squares[step], nearest, values, count);
                 },
                 sink);
           }
         });
}

void weigh_everything(Window window, double exponent, const Vector& squares, const Sites& sites,
                      ConstView queries, const int* own, const WeightSink& sink) {
  Vector nearest(queries.rows);
  const bool singular = window == Window::kSingular && exponent > 0;
  search(sites.places(), queries, {own != nullptr ? 2 : 1}, [&](Index q, const Neighbours& found) {
    nearest[q] = nearest_square(sites, found, own, q);
    // At a training point no other has any weight, so fitted values need not visit every pair.
    for (Index step = 0; singular && nearest[q] == 0 && step < length(squares); ++step) {
      send(
          q, step, found.data(), found.data() + found.size(),
          [](const Neighbour& n) { return n.square == 0; },
          [](double* values, Index count) { std::fill_n(values, count, 1.0); }, sink);
    }
  });
  Indices open;
  for (Index q = 0; q < queries.rows; ++q) {
    if (std::isfinite(nearest[q]) && !(singular && nearest[q] == 0)) open.push_back(q);
  }
  const Matrix remaining = gather(queries, open, sequence(queries.cols));
  const Points points(sites.places());
  const Points asked(remaining);
  const Matrix columns = Matrix::transpose_of(remaining);
  // A tile of pairs repays its set-up only over several coordinates.
  const bool tiled = queries.cols > 6;
  parallel_ranges(remaining.rows, kPanelPoints, [&](Index first, Index count) {
    const Matrix room = padded_matrix(kChunk - kPanelPoints, count);
    std::array<double, kChunk> copy;  // written before it is read
    for (Index i = 0; i < sites.size(); i += room.rows) {
      const MatrixView tile = room.row_range(0, std::min(room.rows, sites.size() - i));
      if (tiled) squared_distances(points, i, asked, first, tile);
      for (Index k = first; k < first + count; ++k) {
        double* distances = tile.col(tiled ? k - first : 0);
        if (!tiled) squared_distances(points, i, tile.rows, columns.col(k), distances);
        for (Index step = 0; step < length(squares); ++step) {
          double* values = step + 1 == length(squares) ? distances : copy.data();
          if (values == copy.data()) std::copy_n(distances, tile.rows, values);
          apply_window(window, exponent, squares[step], nearest[open[k]], values, tile.rows);
          sink({open[k], step, nullptr, i, values, tile.rows});
        }
      }
    }
  });
}

}  // namespace

LocalRule nearest_rule(Indices counts, double exponent) {
  const Index steps = length(counts), most = counts.back();
  return {steps,
          [counts = std::move(counts), exponent](const Sites& sites, ConstView queries,
                                                 const int* own, const WeightSink& sink) {
            weigh_nearest(counts, exponent, sites, queries, own, sink);
          },
          most};
}

LocalRule window_rule(Window window, double exponent, Vector bandwidths) {
  const Index steps = length(bandwidths);
  return {steps, [=, bandwidths = std::move(bandwidths)](const Sites& sites, ConstView queries,
                                                         const int* own, const WeightSink& sink) {
            Vector squares;
            for (const double bandwidth : bandwidths)
              squares.push_back(std::pow(bandwidth * sites.unit(), 2));
            const bool unbounded = window == Window::kGaussian || std::isinf(squares.front());
            (unbounded ? weigh_everything : weigh_compact)(window, exponent, squares, sites,
                                                           queries, own, sink);
          }};
}

void nearest_rows(const Sites& sites, ConstView queries, Index count, int* rows,
                  double* distances) {
  search(sites.places(), sites.scaled(queries), {count}, [&](Index q, const Neighbours& found) {
    Neighbours each;
    for (const Neighbour& n : found) {
      const int* last = std::min(sites.end(n.site), sites.begin(n.site) + count);
      for (const int* row = sites.begin(n.site); row != last; ++row)
        each.push_back({n.square, *row});
      if (length(each) >= count && &n != &found.back() && (&n)[1].square > n.square) break;
    }
    std::sort(each.begin(), each.end());
    for (Index k = 0; k < std::min(count, length(each)); ++k) {
      rows[q * count + k] = each[k].site;
      distances[q * count + k] = std::sqrt(each[k].square) / sites.unit();
    }
  });
}

}  // namespace interpolearn
