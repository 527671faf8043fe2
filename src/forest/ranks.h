#pragma once

#include <cstdint>
#include <vector>

#include "forest/tree.h"
#include "support/matrix.h"
#include "support/memory.h"

namespace interpolearn {

// Ranks share a word with a small index, and a row with its rank.
constexpr Index kMostRows = Index{1} << 26;

constexpr Index kFewValues = 256;

// Each column sorted once, for all trees. Equal values share a rank, and ranks have no gaps.
class Ranks {
 public:
  explicit Ranks(ConstView x);

  ConstView x() const { return x_; }
  const Row* of(Index feature) const { return &ranks_[feature * x_.rows]; }
  const Row* order(Index feature) const { return &orders_[feature * x_.rows]; }
  Index distinct(Index feature) const { return distinct_[feature]; }

  // Such a feature is searched by counting, and never sorted.
  bool is_few_valued(Index feature) const { return distinct(feature) <= few_; }

  // A row with the given rank, for a feature with few values.
  Row row_with(Index feature, Row rank) const { return examples_[feature * few_ + rank]; }

 private:
  ConstView x_;
  Buffer<Row> ranks_;
  Buffer<Row> orders_;
  Indices distinct_;
  Index few_;
  std::vector<Row> examples_;
};

double midpoint(double lower, double upper);

// Sorts the rows of one node by a feature, with its own scratch space.
class NodeSorter {
 public:
  static constexpr Index kSmall = 32;

  // The result lasts until the next call with the same `place`, which is below 4.
  const Row* sort(const Ranks& ranks, Index feature, const Row* rows, Index count, Index place = 0);

 private:
  std::vector<std::uint64_t> keys_;
  std::vector<std::uint64_t> spare_;
  std::vector<Row> sorted_;
};

}  // namespace interpolearn
