#pragma once

#include "forest/sample.h"
#include "forest/tree.h"
#include "support/matrix.h"

namespace interpolearn {

// Which leaves repeat a shared outcome, and so need no values of their own.
enum class Sharing {
  kPure,        // all whose rows agree
  kSingleRows,  // only those of mass 1, since the masses are needed too
  kNone,        // none, since the outcome is not kept
};

// What a tree stores at its leaves.
class Leaves {
 public:
  Leaves(const Outcome& outcome, Sharing sharing)
      : outcome_(outcome), sharing_(sharing), unit_(range_unit(outcome.y)) {}

  // The link to a leaf with these rows. Appends to `values` if it needs some.
  int add(const Row* rows, Index count, const Sample& sample, Vector& values) const;

  // The fall in the sum of squares from parting the first `left` rows from the rest, in some unit.
  double gain(const Row* rows, Index left, Index count, const Sample& sample) const;

 private:
  bool is_pure(const Row* rows, Index count) const;
  // Returns the mass, and writes the shares of the classes; or for numbers the mean less the
  // outcome of `origin`, in the unit.
  double offsets(const Row* rows, Index count, const Sample& sample, Row origin, double* out) const;

  Outcome outcome_;
  Sharing sharing_;
  double unit_;
};

}  // namespace interpolearn
