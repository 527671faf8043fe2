// What a unit includes before it changes its target. Otherwise the linker could keep an AVX copy
// of a shared inline function, and run it on a processor without AVX.
#pragma once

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

#include "linalg/kernels.h"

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
