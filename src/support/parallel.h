#pragma once

#include <algorithm>
#include <functional>
#include <numeric>

#include "support/job.h"
#include "support/matrix.h"

namespace interpolearn {

// Calls body(0), ..., body(count - 1) on the current job's threads, starting them in order,
// and rethrows the first exception. It is serial inside another such loop and after a fork.
// Callers cut work into items that do not depend on the number of threads; results then do not.
void parallel_for(Index count, const std::function<void(Index)>& body);

// Runs `work` with the job's threads standing by. Starting them anew would cost each of its loops
// more than a short one takes.
void with_team(const std::function<void()>& work);
bool has_team();

// How many items of a loop of `count` can be under way at once.
Index concurrency(Index count);

// Calls body(first, size) on consecutive ranges of at most `chunk` that cover [0, count).
template <class Body>
void parallel_ranges(Index count, Index chunk, const Body& body) {
  if (count <= chunk) {
    if (count > 0) body(Index{0}, count);
    return;
  }
  parallel_for(ceil_div(count, chunk),
               [&](Index i) { body(i * chunk, std::min(chunk, count - i * chunk)); });
}

// For items that each touch about `cost` numbers: batches them so that threads pay off.
template <class Body>
void parallel_each(Index count, Index cost, const Body& body) {
  constexpr Index kWithTeam = Index{1} << 14, kWithout = Index{1} << 17;
  const Index batch =
      count * cost <= 2 * kWithTeam ? count : ceil_div(has_team() ? kWithTeam : kWithout, cost);
  parallel_ranges(count, batch, [&](Index first, Index size) {
    for (Index i = first; i < first + size; ++i) body(i);
  });
}

// The sum of term(i) for i below `count`, in an order that does not depend on the threads.
template <class Term>
double parallel_sum(Index count, const Term& term) {
  constexpr Index kChunk = 4096;
  const auto sum_over = [&](Index first, Index size) {
    double sum = 0;
    for (Index i = first; i < first + size; ++i) sum += term(i);
    return sum;
  };
  if (count <= kChunk) return sum_over(0, count);
  Vector sums(ceil_div(count, kChunk));
  parallel_each(length(sums), 4 * kChunk, [&](Index k) {
    sums[k] = sum_over(k * kChunk, std::min(kChunk, count - k * kChunk));
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

}  // namespace interpolearn
