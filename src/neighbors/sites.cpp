#include "neighbors/sites.h"

#include <algorithm>
#include <numeric>

#include "linalg/points.h"
#include "support/error.h"
#include "support/memory.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

// For each row, the first that equals it. The hashes divide the rows into parts with no equal rows
// in common, and each part has a table of its own.
std::vector<int> first_equals(ConstView x) {
  const std::vector<std::uint64_t> hashes = row_hashes(x);
  const auto same = [&](Index a, Index b) {
    if (hashes[a] != hashes[b]) return false;
    for (Index j = 0; j < x.cols; ++j) {
      if (x(a, j) != x(b, j)) return false;
    }
    return true;
  };
  std::vector<int> firsts(x.rows);
  const Index parts = concurrency(x.rows / 16384);
  parallel_for(parts, [&](Index part) {
    const Buffer<int> own(x.rows);
    Index count = 0;
    for (int i = 0; i < x.rows; ++i) {
      own[count] = i;
      count += (static_cast<Index>(hashes[i] >> 48) * parts >> 16) == part ? 1 : 0;
    }
    Index capacity = 4;
    while (capacity < 3 * count) capacity *= 2;
    const Buffer<int> table(capacity);
    std::fill_n(&table[0], capacity, -1);
    const auto home = [&](Index k) { return hashes[own[k]] & (capacity - 1); };
    for (Index k = 0; k < count; ++k) {
      __builtin_prefetch(&table[home(std::min(k + 16, count - 1))]);
      std::size_t slot = home(k);
      while (table[slot] >= 0 && !same(table[slot], own[k])) slot = (slot + 1) & (capacity - 1);
      if (table[slot] < 0) table[slot] = own[k];
      firsts[own[k]] = table[slot];
    }
  });
  return firsts;
}

}  // namespace

Sites::Sites(ConstView x) : unit_(distance_unit(x)), rows_(x.rows) {
  require_intact(x.rows > 0 && all_finite(x));
  site_of_ = first_equals(x);
  Indices firsts;
  firsts.reserve(x.rows);
  for (Index i = 0; i < x.rows; ++i) {
    const bool first = site_of_[i] == i;
    site_of_[i] = first ? static_cast<int>(firsts.size()) : site_of_[site_of_[i]];
    if (first) firsts.push_back(i);
  }
  const bool as_given = length(firsts) == x.rows && unit_ == 1;
  if (!as_given) own_places_ = scaled(gather(x, firsts, sequence(x.cols)));
  places_ = as_given ? x : own_places_;

  starts_.assign(firsts.size() + 2, 0);
  for (const int site : site_of_) ++starts_[site + 2];
  counts_.assign(starts_.begin() + 2, starts_.end());
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (Index i = 0; i < x.rows; ++i) rows_[starts_[site_of_[i] + 1]++] = static_cast<int>(i);
}

Matrix Sites::sums(ConstView y) const {
  Matrix result = Matrix::zeros(size(), y.cols);
  parallel_each(y.cols, y.rows, [&](Index k) {
    for (Index i = 0; i < y.rows; ++i) result(site_of_[i], k) += y(i, k);
  });
  return result;
}

Matrix Sites::scaled(ConstView queries) const {
  Matrix result = Matrix::copy_of(queries);
  if (unit_ != 1)
    std::for_each_n(result.data, result.rows * result.cols, [&](double& v) { v *= unit_; });
  return result;
}

}  // namespace interpolearn
