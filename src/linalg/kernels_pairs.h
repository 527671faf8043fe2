// Distances and inner products between points in panels. Only kernels_table.h includes this.
#pragma once

#include "linalg/kernels.h"
#include "linalg/kernels_math.h"
#include "linalg/lanes.h"

namespace interpolearn::INTERPOLEARN_ISA {
namespace {

// One register pair of a panel against four points of another.
template <bool Distances>
INTERPOLEARN_INLINE void pair_block(const double* x, const double* z, Index dimension, bool resume, double* out,
                Index stride) {
  Lanes sums[4][2];
#pragma GCC unroll 4
  for (Index j = 0; j < 4; ++j) {
    sums[j][0] = resume ? load(out + j * stride) : Lanes{};
    sums[j][1] = resume ? load(out + j * stride + kLanes) : Lanes{};
  }
  
#pragma GCC unroll 4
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

template <bool Distances>
void pair_all(const double* x, const double* z, Index dimension, MatrixView out) {
  constexpr Index kCached = 192;  // coordinates at a time
  for (Index first = 0; first < dimension; first += kCached) {
    const Index count = dimension - first < kCached ? dimension - first : kCached;
    const Index left = dimension - first;
    for (Index i = 0; i < out.rows; i += 2 * kLanes) {
      const double* own = x + place(i, dimension) + first * kPanelPoints;
      const double* across = z + place(i < out.cols ? i : 0, dimension) + first * kPanelPoints;
      for (Index j = 0, next = kCached; j < out.cols; j += 4) {
        // The next coordinates of both sets arrive a few at a time, beside the arithmetic.
        for (const Index stop = next + 6; next < left && next < stop; ++next) {
          __builtin_prefetch(own + next * kPanelPoints, 0, 2);
          __builtin_prefetch(across + next * kPanelPoints, 0, 2);
        }
        const double* other = z + place(j, dimension) + first * kPanelPoints;
        pair_block<Distances>(own, other, count, first > 0, &out(i, j), out.stride);
      }
    }
  }
}

inline void pair_panels(bool distances, const double* x, const double* z, Index dimension,
                        MatrixView out) {
  (distances ? pair_all<true> : pair_all<false>)(x, z, dimension, out);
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

inline unsigned screen(const float* points, const float* queries, Index depth, const float* bounds,
                       float* out) {
  using Singles = float __attribute__((vector_size(sizeof(Lanes))));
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
      const auto within = reinterpret_cast<Words>((low <= bounds[q]) | (high <= bounds[q]));
      const bool any = (within[0] | within[1] | within[kLanes - 2] | within[kLanes - 1]) != 0;
      hits |= static_cast<unsigned>(any) << q;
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
