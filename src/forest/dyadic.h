#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "forest/tree.h"
#include "support/matrix.h"

// Cells of the unit cube made by halving. They are of the form (a, b], with 0 in the first, so a
// point's path along a coordinate is the leading bits of one integer code.
namespace interpolearn {

using Code = std::uint64_t;
constexpr int kCodeBits = 52;

inline Code code_of(double unit) {
  return static_cast<Code>(std::clamp(std::ceil(unit * 0x1p52), 1.0, 0x1p52)) - 1;
}

// Of two codes; equal ones share more than any depth can ask for.
inline int shared_bits(Code a, Code b) {
  return a == b ? 1 << 20 : __builtin_clzll(a ^ b) - (64 - kCodeBits);
}

// The bit that the next cut of a coordinate reads, after `cuts` earlier ones.
inline Code next_bit(int cuts) { return cuts < kCodeBits ? Code{1} << (kCodeBits - 1 - cuts) : 0; }

// The middle of the cell that holds `code` after `cuts` cuts.
inline double cell_middle(Code code, int cuts) {
  const Code bit = next_bit(cuts);
  return static_cast<double>((code & ~(2 * bit - 1)) | bit) * 0x1p-52;
}

// Rows clamped to the box whose lower and upper ends are the rows of `domain`, and scaled to it.
Matrix to_unit_cube(ConstView x, ConstView domain);

// The codes of some points, each point's together.
class Codes {
 public:
  explicit Codes(ConstView unit) : dimension_(unit.cols), codes_(unit.rows * unit.cols) {
    for (Index j = 0; j < unit.cols; ++j) {
      for (Index i = 0; i < unit.rows; ++i) codes_[i * dimension_ + j] = code_of(unit(i, j));
    }
  }
  Index dimension() const { return dimension_; }
  Index size() const { return length(codes_) / dimension_; }
  const Code* operator[](Index point) const { return &codes_[point * dimension_]; }

 private:
  Index dimension_;
  std::vector<Code> codes_;
};

// For each coordinate, the cuts made so far; and whether the parent could have cut it.
class Cell {
 public:
  Cell() = default;
  explicit Cell(Index dimension) : entries_(dimension, kCandidate) {}

  int cuts(Index j) const { return entries_[j] & ~kCandidate; }
  void cut(Index j) { ++entries_[j]; }
  bool operator<(const Cell& other) const { return entries_ < other.entries_; }

  // The coordinates among which an adaptive tree draws its next cut; none if the rows coincide.
  // They are those whose midpoint separates the rows; failing that, those of the parent's
  // candidates on which the rows differ; failing that, any on which they differ.
  // The cell remembers them for its children.
  void choose_candidates(const Codes& codes, const Row* rows, Index count, Indices& candidates);

 private:
  static constexpr std::uint8_t kCandidate = 128;
  std::vector<std::uint8_t> entries_;
};

// The probability that two points share their cell in a centered tree of the given depth.
class CenteredKernel {
 public:
  CenteredKernel(Index dimension, Index depth);
  double operator()(const Code* a, const Code* b);

 private:
  Index dimension_;
  Index depth_;
  Vector series_;  // (1 / dimension)^a / a!
  double factorial_ = 1;
  Vector product_;
};

}  // namespace interpolearn
