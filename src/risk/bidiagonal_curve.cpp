#include "risk/bidiagonal_curve.h"

#include <algorithm>
#include <cmath>

#include "linalg/chain.h"
#include "linear/design.h"
#include "risk/exact_measures.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

// The lower bidiagonal factor of the smaller Gram matrix: B' if B is square; otherwise B, which
// has one more column than rows, read backwards.
Diagonals draw_factor(Key key, Index n, Index p) {
  constexpr Index kChunk = 16384;
  const Index size = std::min(n, p);
  Diagonals factor{Vector(size), Vector(size)};
  parallel_ranges(size, kChunk, [&](Index first, Index count) {
    Stream stream(key.child(first));
    for (Index i = first; i < first + count; ++i) {
      factor.main[p > n ? size - 1 - i : i] = std::sqrt(stream.chi_square(real(n - i)));
      if (i + 1 == p) break;
      factor.links[p > n ? size - 1 - i : i + 1] = std::sqrt(stream.chi_square(real(p - 1 - i)));
    }
  });
  return factor;
}

void at_shape(Key key, const Shape& shape, MatrixView results) {
  const Diagonals factor = draw_factor(key, shape.n, shape.p);
  const Index size = length(factor.main);
  const bool primal = shape.p <= shape.n;
  // Theta is the first unit vector, and B takes it to a multiple of the first one.
  const Index place = primal ? 0 : size - 1;
  const double probe = primal ? 1 : factor.main[place];
  parallel_for(length(shape.lambdas), [&](Index s) {
    const double shift = std::min(real(shape.n) * shape.lambdas[s], kLargestShift);
    const Chain chain = Chain::of_bidiagonal(factor, shift);
    const Traces traces = chain.traces();
    const InverseEntry entry = chain.end_entry(!primal);
    const InverseMoments moments{traces, probe * probe * entry.diagonal,
                                 probe * probe * entry.squared_norm};
    double* out = results.col(shape.settings[s]);
    record_noise(traces, size, shape.n, shift, out);
    record_signal(moments, primal, 1, shape.n, shift, out);
  });
}

}  // namespace

Matrix bidiagonal_curve(const Sweep& sweep, Key key, const Indices& replicates) {
  const auto replicate = [&](Index r, MatrixView results) {
    const Key own = key.child(r).child(Purpose::kBidiagonal);
    sweep.run([](const Line&, Sweep::Solved&) {},
              [&](const Shape& shape) { at_shape(own, shape, results); });
  };
  return for_each_replicate(replicates, kExactMeasures, sweep.size(),
                            6 * real(sweep.largest_square()), replicate);
}

}  // namespace interpolearn
