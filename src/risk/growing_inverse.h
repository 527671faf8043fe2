#pragma once

#include <functional>

#include "linalg/chain.h"
#include "support/matrix.h"

namespace interpolearn {

// What the risk needs of S = (Gram + shift)^-1, with a probe vector w.
// The risk takes the second trace times the shift, so it is left at 0 when that is 0.
struct InverseMoments {
  Traces traces;
  double form = 0;         // w'S w
  double square_form = 0;  // |S w|^2
};

// The variance is the first trace less the shift times the second. If the Gram matrix, of norm at
// most `largest`, is singular and the shift small, its rounding can outweigh that difference.
inline bool is_small_shift(double shift, double largest) {
  return shift > 0 && shift < 1e-5 * largest;
}
inline bool loses_variance(const Traces& t, double shift, double largest) {
  return is_small_shift(shift, largest) &&
         kEpsilon * largest * t.first * t.first > 1e-7 * (t.first - shift * t.second);
}

// Writes the probe of a size, which has min(size, rows) entries. Sizes come in ascending order.
using Probe = std::function<void(Index size, double* w)>;

// Receives the place of a size in `sizes`, and its moments.
using MomentSink = std::function<void(Index, const InverseMoments&)>;

// Follows the smaller Gram matrix of the first sizes[i] columns of `a`, whose entries have
// variance 1, at O(rows^2) for each column. A size that is nearly singular is skipped.
void follow_growing_inverse(ConstView a, const Indices& sizes, double shift, const Probe& probe,
                            const MomentSink& sink);

}  // namespace interpolearn
