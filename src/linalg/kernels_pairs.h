// Distances and inner products between points in panels.
// Only an instruction set's unit includes this.
#pragma once

#include "linalg/kernels.h"
#include "linalg/kernels_math.h"
#include "linalg/lanes.h"

namespace interpolearn::INTERPOLEARN_ISA {
namespace {

INTERPOLEARN_INLINE Index place(Index point, Index dimension) {
  return point / kPanelPoints * kPanelPoints * dimension + point % kPanelPoints;
}

// Some registers of points, whose coordinates start at x[r], against four points of a panel.
template <bool Distances, Index Registers>
INTERPOLEARN_INLINE void pair_block(const double* const* x, const double* z, Index dimension,
                                    bool resume, double* out, Index stride) {
  Lanes sums[4][Registers];
#pragma GCC unroll 12
  for (Index m = 0; m < 4 * Registers; ++m)
    sums[m % 4][m / 4] = resume ? load(out + m % 4 * stride + m / 4 * kLanes) : Lanes{};
#pragma GCC unroll 2
  for (Index k = 0; k < dimension * kPanelPoints; k += kPanelPoints) {
    Lanes own[Registers];
#pragma GCC unroll 3
    for (Index r = 0; r < Registers; ++r) own[r] = load(x[r] + k);
#pragma GCC unroll 12
    for (Index m = 0; m < 4 * Registers; ++m) {
      const Index j = m / Registers, r = m % Registers;
      sums[j][r] += Distances ? (own[r] - z[k + j]) * (own[r] - z[k + j]) : own[r] * z[k + j];
    }
  }
#pragma GCC unroll 12
  for (Index m = 0; m < 4 * Registers; ++m)
    store(out + m % 4 * stride + m / 4 * kLanes, sums[m % 4][m / 4]);
}

constexpr Index kCachedCoordinates = 128;

// The rows from i on, over the cached coordinates from `first` on.
template <bool Distances, Index Registers>
void pair_rows(const double* x, const double* z, Index dimension, Index first, Index i,
               MatrixView out) {
  const Index left = dimension - first;
  const double *own[Registers], *across[Registers];
  for (Index r = 0; r < Registers; ++r) {
    const Index point = i + r * kLanes;
    own[r] = x + place(point, dimension) + first * kPanelPoints;
    across[r] = z + place(point < out.cols ? point : 0, dimension) + first * kPanelPoints;
  }
  for (Index j = 0, next = kCachedCoordinates; j < out.cols; j += 4) {
    // The next coordinates of both sets arrive a few at a time, beside the arithmetic.
    for (const Index stop = next + 4; next < left && next < stop; ++next) {
      for (Index r = 0; r < Registers; r += kLanes == 8 ? 1 : 2) {
        __builtin_prefetch(own[r] + next * kPanelPoints, 0, 2);
        __builtin_prefetch(across[r] + next * kPanelPoints, 0, 2);
      }
    }
    pair_block<Distances, Registers>(own, z + place(j, dimension) + first * kPanelPoints,
                                     left < kCachedCoordinates ? left : kCachedCoordinates,
                                     first > 0, &out(i, j), out.stride);
  }
}

inline void pair_panels(bool distances, const double* x, const double* z, Index dimension,
                        MatrixView out) {
  for (Index first = 0; first < dimension; first += kCachedCoordinates) {
    for (Index i = 0; i < out.rows;) {
      // A third row of sums hides their latency, where there are registers for it.
      const Index left = ceil_div(out.rows - i, kLanes);
      const bool triple = (!distances || kLanes == 8) && (left == 3 || left > 4);
      if (triple) {
        (distances ? pair_rows<true, 3> : pair_rows<false, 3>)(x, z, dimension, first, i, out);
      } else if (left > 1) {
        (distances ? pair_rows<true, 2> : pair_rows<false, 2>)(x, z, dimension, first, i, out);
      } else {
        (distances ? pair_rows<true, 1> : pair_rows<false, 1>)(x, z, dimension, first, i, out);
      }
      i += (triple ? 3 : 2) * kLanes;
    }
  }
}

// It adds in the same order as pair_block(), so both give a pair the same distance.
inline void point_distances(const double* x, Index count, Index dimension, const double* query,
                            double* out) {
  constexpr Index kRegisters = kPanelPoints / kLanes;
  for (Index i = 0; i < count; i += kPanelPoints) {
    Lanes sums[kRegisters] = {};
    for (Index k = 0; k < dimension; ++k, x += kPanelPoints) {
#pragma GCC unroll 4
      for (Index r = 0; r < kRegisters; ++r) {
        const Lanes gap = load(x + r * kLanes) - query[k];
        sums[r] += gap * gap;
      }
    }
#pragma GCC unroll 4
    for (Index r = 0; r < kRegisters; ++r) store(out + i + r * kLanes, sums[r]);
  }
}

using Singles = float __attribute__((vector_size(sizeof(Lanes))));

INTERPOLEARN_INLINE bool any_at_most(Singles low, Singles high, float bound) {
#if INTERPOLEARN_LANES == 8
  return (_mm512_cmp_ps_mask(low, Singles{} + bound, _CMP_LE_OQ) |
          _mm512_cmp_ps_mask(high, Singles{} + bound, _CMP_LE_OQ)) != 0;
#else
  const auto within = reinterpret_cast<Words>((low <= bound) | (high <= bound));
  return (within[0] | within[1] | within[kLanes - 2] | within[kLanes - 1]) != 0;
#endif
}

inline unsigned screen(const float* points, const float* queries, Index depth, const float* bounds,
                       float* out) {
  constexpr Index kWidth = 2 * kLanes;
  unsigned hits = 0;
  for (Index first = 0; first < kScreenPoints; first += 2 * kWidth) {
    Singles sums[kScreenQueries][2] = {};
    for (Index k = 0; k < depth; ++k) {
      Singles low, high;
      std::memcpy(&low, points + k * kScreenPoints + first, sizeof low);
      std::memcpy(&high, points + k * kScreenPoints + first + kWidth, sizeof high);
#pragma GCC unroll 6
      for (Index q = 0; q < kScreenQueries; ++q) {
        sums[q][0] += low * queries[k * kScreenQueries + q];
        sums[q][1] += high * queries[k * kScreenQueries + q];
      }
    }
#pragma GCC unroll 6
    for (Index q = 0; q < kScreenQueries; ++q) {
      const Singles low = sums[q][0], high = sums[q][1];
      std::memcpy(out + q * kScreenPoints + first, &low, sizeof low);
      std::memcpy(out + q * kScreenPoints + first + kWidth, &high, sizeof high);
      hits |= static_cast<unsigned>(any_at_most(low, high, bounds[q])) << q;
    }
  }
  return hits;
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
