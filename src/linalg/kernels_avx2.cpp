// The kernels again, for AVX2 and FMA, with no compiler flag.
#include "linalg/kernels.h"

#ifdef INTERPOLEARN_HAS_AVX2

// Every shared header comes before the target changes. Otherwise the linker could keep
// an AVX copy of one of their inline functions, and run it on a processor without AVX.
#include <immintrin.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <cerrno>
#include <cfloat>
#include <climits>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iosfwd>
#include <limits>
#include <new>
#include <sstream>
#include <string>
#include <type_traits>
#include <utility>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#else
#pragma GCC target("avx2,fma")
#endif

// Eigen reads these, and in C++ the pragmas do not set them.
// NOLINTBEGIN(bugprone-reserved-identifier)
#ifndef __AVX2__
#undef __SSE3__
#undef __SSSE3__
#undef __SSE4_1__
#undef __SSE4_2__
#undef __AVX__
#define __SSE3__ 1
#define __SSSE3__ 1
#define __SSE4_1__ 1
#define __SSE4_2__ 1
#define __AVX__ 1
#define __AVX2__ 1
#endif
#ifndef __FMA__
#define __FMA__ 1
#endif
// NOLINTEND(bugprone-reserved-identifier)

// Another name keeps these templates apart from the baseline's.
#define Eigen EigenAvx2
#define INTERPOLEARN_ISA avx2
#define INTERPOLEARN_ISA_NAME "avx2"
#define INTERPOLEARN_LANES 4
#include "linalg/kernels_table.h"

#ifdef __clang__
#pragma clang attribute pop
#endif

#endif
