// The kernels that are bound by arithmetic, once more for AVX-512. The rest gain nothing from it.
#include "linalg/kernels.h"

#ifdef INTERPOLEARN_HAS_AVX2

#include "linalg/kernels_prelude.h"

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512dq,fma"))), apply_to = function)
#else
#pragma GCC target("avx512f,avx512dq,fma")
#endif

// NOLINTBEGIN(bugprone-reserved-identifier)
#ifndef __AVX512DQ__
#undef __AVX512F__
#define __AVX512F__ 1
#define __AVX512DQ__ 1
#endif
// NOLINTEND(bugprone-reserved-identifier)

// Eigen 3.3 must be asked for these registers, and does not align its buffers for them by itself.
#define EIGEN_ENABLE_AVX512
#define EIGEN_MAX_ALIGN_BYTES 64
#define EIGEN_MAX_STATIC_ALIGN_BYTES 64

#define Eigen EigenAvx512
#define INTERPOLEARN_ISA avx512
#define INTERPOLEARN_LANES 8
#include "linalg/kernels_math.h"
#include "linalg/kernels_pairs.h"
#include "linalg/kernels_products.h"

namespace interpolearn::avx512 {

Kernels widened(Kernels table) {
  table.name = "avx512";
  table.multiply = multiply;
  table.multiply_lower = multiply_lower;
  table.multiply_single = multiply_single;
  table.map = map;
  table.pair_panels = pair_panels;
  table.gaussian_moments = gaussian_moments;
  table.hermite_series = hermite_series;
  table.inverse_powers = inverse_powers;
  table.point_distances = point_distances;
  table.screen = screen;
  return table;
}

}  // namespace interpolearn::avx512

#ifdef __clang__
#pragma clang attribute pop
#endif

#endif
