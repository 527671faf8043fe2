// The kernels again, for AVX2 and FMA, with no compiler flag.
#include "linalg/kernels.h"

#ifdef INTERPOLEARN_HAS_AVX2

#include "linalg/kernels_prelude.h"

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#else
#pragma GCC target("avx2,fma")
#endif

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
