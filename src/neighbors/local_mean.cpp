#include "neighbors/local_mean.h"

#include <atomic>
#include <limits>
#include <utility>

#include "linalg/products.h"
#include "neighbors/search.h"
#include "support/memory.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

// For each query and step, the weighted sums of the outputs, and then of the weights. With `own`,
// that site is passed over, and its weight is kept last.
Matrix weighted_sums(const LocalRule& rule, const Sites& sites, ConstView sums, ConstView queries,
                     const int* own) {
  const Index outputs = sums.cols;
  require_doubles(3 * real(outputs + 2) * real(queries.rows) * real(rule.steps),
                  "Use fewer rows at a time.");
  Matrix totals = Matrix::zeros(outputs + 2, queries.rows * rule.steps);
  const auto add = [&](const SiteWeights& w, Index from, Index to, double* out) {
    for (Index k = 0; k <= outputs; ++k) {
      const double* values = k < outputs ? sums.col(k) : sites.counts().data();
      if (w.sites == nullptr) {
        out[k] += dot(w.weights + from, values + w.first + from, to - from);
        continue;
      }
      double sum = 0;
      for (Index i = from; i < to; ++i) sum += w.weights[i] * values[w.sites[i]];
      out[k] += sum;
    }
  };
  rule.weigh(sites, queries, own, [&](const SiteWeights& w) {
    double* out = totals.col(w.query * rule.steps + w.step);
    Index skip = own != nullptr ? 0 : w.count;
    while (skip < w.count && w.site(skip) != own[w.query]) ++skip;
    add(w, 0, skip, out);
    if (skip == w.count) return;
    out[outputs + 1] = w.weights[skip];
    add(w, skip + 1, w.count, out);
  });
  return totals;
}

Matrix means_at_sites(const LocalRule& rule, const Sites& sites, ConstView y, ConstView queries,
                      const Vector& fallback) {
  const Matrix totals = weighted_sums(rule, sites, sites.sums(y), sites.scaled(queries), nullptr);
  Matrix means(queries.rows, y.cols * rule.steps);
  parallel_each(queries.rows, means.cols, [&](Index q) {
    for (Index s = 0; s < rule.steps; ++s) {
      const double* total = totals.col(q * rule.steps + s);
      for (Index k = 0; k < y.cols; ++k)
        means(q, s * y.cols + k) = total[y.cols] > 0 ? total[k] / total[y.cols] : fallback[k];
    }
  });
  return means;
}

}  // namespace

Matrix local_means(const LocalRule& rule, ConstView x, ConstView y, ConstView queries,
                   const Vector& fallback) {
  if (rule.nearest == 0 || queries.rows == 0 || queries.rows > 16 || x.rows < 1000) {
    return means_at_sites(rule, Sites(x), y, queries, fallback);
  }
  const Indices rows = rows_near(x, queries, rule.nearest);
  return means_at_sites(rule, Sites(gather(x, rows, sequence(x.cols))),
                        gather(y, rows, sequence(y.cols)), queries, fallback);
}

Matrix left_out_means(const LocalRule& rule, const Sites& sites, ConstView y, const Indices& rows) {
  // The rows at one site have the same neighbours, so each site is asked for once.
  std::vector<int> own;
  Indices query_of(sites.size(), -1);
  for (const Index row : rows) {
    Index& query = query_of[sites.site_of(row)];
    if (query >= 0) continue;
    query = length(own);
    own.push_back(static_cast<int>(sites.site_of(row)));
  }
  const Matrix sums = sites.sums(y);
  const Matrix queries =
      gather(sites.places(), Indices(own.begin(), own.end()), sequence(sites.places().cols));
  const Matrix totals = weighted_sums(rule, sites, sums, queries, own.data());
  Matrix means(length(rows), y.cols * rule.steps);
  parallel_each(means.rows, means.cols, [&](Index i) {
    const Index site = sites.site_of(rows[i]);
    const double twins = sites.counts()[site] - 1;
    for (Index s = 0; s < rule.steps; ++s) {
      const double* total = totals.col(query_of[site] * rule.steps + s);
      const double weight = twins > 0 ? total[y.cols + 1] : 0;
      const double mass = total[y.cols] + weight * twins;
      for (Index k = 0; k < y.cols; ++k) {
        const double sum = total[k] + weight * (sums(site, k) - y(rows[i], k));
        means(i, s * y.cols + k) = mass > 0 ? sum / mass : std::numeric_limits<double>::quiet_NaN();
      }
    }
  });
  return means;
}

SparseMatrix local_weights(const LocalRule& rule, const Sites& sites, ConstView queries) {
  std::vector<std::vector<std::pair<Index, double>>> found(queries.rows);
  std::atomic<Index> entries{0};
  rule.weigh(sites, sites.scaled(queries), nullptr, [&](const SiteWeights& w) {
    for (Index k = 0; k < w.count; ++k) found[w.query].emplace_back(w.site(k), w.weights[k]);
    require_entries(entries += w.count);
  });
  Averager::Weigher expand = [&](Index query, SparseRow& row) {
    double total = 0;
    for (const auto& [site, weight] : std::exchange(found[query], {})) {
      for (const int* place = sites.begin(site); place != sites.end(site); ++place)
        row.add(*place, weight);
      total += weight * sites.counts()[site];
    }
    total > 0 ? row.scale(1 / total) : void(row.fallback = 1);
  };
  return all_weights({queries.rows, sites.row_count(), [&] { return expand; }});
}

}  // namespace interpolearn
