// Distances and inner products between points in panels. Only kernels_table.h includes this.
#pragma once

#include "linalg/kernels.h"
#include "linalg/kernels_math.h"
#include "linalg/lanes.h"

namespace interpolearn::INTERPOLEARN_ISA {
namespace {

// One register pair of a panel against four points of another.
template <bool Distances>
void pair_block(const double* x, const double* z, Index dimension, double* out, Index stride) {
  Lanes sums[4][2] = {};
  for (Index k = 0; k < dimension; ++k, x += kPanelPoints, z += kPanelPoints) {
    const Lanes low = load(x), high = load(x + kLanes);
#pragma GCC unroll 4
    for (Index j = 0; j < 4; ++j) {
      sums[j][0] += Distances ? (low - z[j]) * (low - z[j]) : low * z[j];
      sums[j][1] += Distances ? (high - z[j]) * (high - z[j]) : high * z[j];
    }
  }
#pragma GCC unroll 4
  for (Index j = 0; j < 4; ++j) {
    store(out + j * stride, sums[j][0]);
    store(out + j * stride + kLanes, sums[j][1]);
  }
}

INTERPOLEARN_INLINE Index place(Index point, Index dimension) {
  return point / kPanelPoints * kPanelPoints * dimension + point % kPanelPoints;
}

inline void pair_panels(bool distances, const double* x, const double* z, Index dimension,
                        MatrixView out) {
  for (Index i = 0; i < out.rows; i += 2 * kLanes) {
    for (Index j = 0; j < out.cols; j += 4) {
      if (distances) {
        pair_block<true>(x + place(i, dimension), z + place(j, dimension), dimension, &out(i, j),
                         out.stride);
      } else {
        pair_block<false>(x + place(i, dimension), z + place(j, dimension), dimension, &out(i, j),
                          out.stride);
      }
    }
  }
}

// It adds in the same order as pair_block(), so both give a pair the same distance.
inline void point_distances(const double* x, Index count, Index dimension, const double* query,
                            double* out) {
  for (Index i = 0; i < count; i += 2 * kLanes) {
    const double* values = x + place(i, dimension);
    Lanes low{}, high{};
    for (Index k = 0; k < dimension; ++k, values += kPanelPoints) {
      const Lanes a = load(values) - query[k], b = load(values + kLanes) - query[k];
      low += a * a;
      high += b * b;
    }
    store(out + i, low);
    store(out + i + kLanes, high);
  }
}

inline Index first_at_most(const double* x, Index count, double bound) {
  Index i = 0;
#if INTERPOLEARN_LANES == 4
  for (; i + 8 <= count; i += 8) {
    const int mask = _mm256_movemask_pd(reinterpret_cast<Lanes>(load(x + i) <= bound)) |
                     _mm256_movemask_pd(reinterpret_cast<Lanes>(load(x + i + 4) <= bound)) << 4;
    if (mask != 0) return i + __builtin_ctz(mask);
  }
#endif
  while (i < count && !(x[i] <= bound)) ++i;
  return i;
}

}  // namespace
}  // namespace interpolearn::INTERPOLEARN_ISA
