#include "neighbors/sites.h"

#include <algorithm>
#include <numeric>

#include "linalg/points.h"
#include "support/error.h"
#include "support/parallel.h"

namespace interpolearn {

Sites::Sites(ConstView x) : unit_(distance_unit(x)), site_of_(x.rows), rows_(x.rows) {
  require_intact(x.rows > 0 && all_finite(x));
  const std::vector<std::uint64_t> hashes = row_hashes(x);
  const auto same = [&](Index a, Index b) {
    if (hashes[a] != hashes[b]) return false;
    for (Index j = 0; j < x.cols; ++j) {
      if (x(a, j) != x(b, j)) return false;
    }
    return true;
  };
  std::size_t capacity = 4;
  while (capacity < 3 * hashes.size()) capacity *= 2;
  std::vector<int> table(capacity, -1);
  Indices firsts;
  for (Index i = 0; i < x.rows; ++i) {
    std::size_t slot = hashes[i] & (capacity - 1);
    while (table[slot] >= 0 && !same(table[slot], i)) slot = (slot + 1) & (capacity - 1);
    if (table[slot] < 0) {
      table[slot] = static_cast<int>(i);
      site_of_[i] = static_cast<int>(firsts.size());
      firsts.push_back(i);
    }
    site_of_[i] = site_of_[table[slot]];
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
