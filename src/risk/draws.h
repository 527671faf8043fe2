#pragma once

#include "support/matrix.h"
#include "support/random.h"

// The random parts of one replicate, from its key. Each is nested: a smaller draw is the
// start of a larger one, so a setting's data do not depend on what else is swept.
namespace interpolearn {

enum class Entries { kGaussian, kRademacher };

// Independent entries with mean 0 and variance 1.
Matrix draw_entries(Key key, Index rows, Index cols, Entries entries);

inline Matrix draw_design(Key replicate, Index rows, Index cols, Entries entries) {
  return draw_entries(replicate.child(Purpose::kDesign), rows, cols, entries);
}

inline Indices draw_order(Key replicate, Purpose purpose, Index count) {
  return Stream(replicate.child(purpose)).permutation(count);
}

}  // namespace interpolearn
