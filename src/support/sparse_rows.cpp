#include "support/sparse_rows.h"

#include <atomic>

#include "support/memory.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

Index task_size(const Averager& averager) { return ceil_div(averager.queries, 64); }

template <class Use>
void for_each_row(const Averager& averager, const Use& use) {
  parallel_ranges(averager.queries, task_size(averager), [&](Index first, Index count) {
    const Averager::Weigher weigh = averager.make_weigher();
    SparseRow row(averager.rows);
    for (Index query = first; query < first + count; ++query) {
      check_cancelled();
      weigh(query, row);
      use(query, row);
      row.clear();
    }
  });
}

template <class T>
void append(std::vector<T>& to, std::vector<T>& from) {
  to.insert(to.end(), from.begin(), from.end());
  from = {};
}

}  // namespace

void require_entries(Index count) {
  const double bytes = 64 * real(count);
  if (bytes > current_job().memory_limit)
    require_memory(bytes, "Ask for the weights of fewer rows at a time.");
}

SparseMatrix all_weights(const Averager& averager) {
  SparseMatrix all{{}, {}, {}, Vector(averager.queries)};
  if (averager.queries == 0) return all;
  std::vector<SparseMatrix> parts(ceil_div(averager.queries, task_size(averager)));
  std::atomic<Index> entries{0};
  for_each_row(averager, [&](Index query, const SparseRow& row) {
    require_entries(entries += length(row.places()));
    SparseMatrix& part = parts[query / task_size(averager)];
    for (const Index place : row.places()) {
      part.rows.push_back(static_cast<int>(query));
      part.cols.push_back(static_cast<int>(place));
      part.values.push_back(row[place]);
    }
    all.fallback[query] = row.fallback;
  });
  for (SparseMatrix& part : parts) {
    append(all.rows, part.rows);
    append(all.cols, part.cols);
    append(all.values, part.values);
  }
  return all;
}

Matrix weighted_means(const Averager& averager, ConstView y, const Vector& fallback) {
  Matrix means(averager.queries, y.cols);
  for_each_row(averager, [&](Index query, const SparseRow& row) {
    for (Index k = 0; k < y.cols; ++k) {
      double sum = row.fallback > 0 ? row.fallback * fallback[k] : 0;
      for (const Index place : row.places()) sum += row[place] * y(place, k);
      means(query, k) = sum;
    }
  });
  return means;
}

}  // namespace interpolearn
