#pragma once

#include <vector>

#include "support/matrix.h"

namespace interpolearn {

// The distinct rows of a matrix. Searching among these keeps duplicates from costing anything.
class Sites {
 public:
  // x must outlive the object.
  explicit Sites(ConstView x);

  Index size() const { return places_.rows; }
  Index row_count() const { return length(rows_); }

  // A row for each site, times unit().
  ConstView places() const { return places_; }
  double unit() const { return unit_; }

  const Vector& counts() const { return counts_; }
  Index site_of(Index row) const { return site_of_[row]; }

  // The rows at a site, ascending.
  const int* begin(Index site) const { return rows_.data() + starts_[site]; }
  const int* end(Index site) const { return rows_.data() + starts_[site + 1]; }

  // A row for each site: the sum of its rows of y.
  Matrix sums(ConstView y) const;

  // Queries in the same unit as the places.
  Matrix scaled(ConstView queries) const;

 private:
  double unit_;
  Matrix own_places_;
  ConstView places_;
  Vector counts_;
  std::vector<int> site_of_;
  std::vector<int> starts_;
  std::vector<int> rows_;
};

}  // namespace interpolearn
