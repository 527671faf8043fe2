#pragma once

#include <cstdint>

#include "support/matrix.h"

namespace interpolearn {

enum class Form { kAB, kAtB, kABt };

// With L lower triangular: L^-1 B, L^-T B and B L^-T.
enum class Solve { kLeft, kLeftTransposed, kRightTransposed };

// Takes the columns u and v at `column` and the next to (cu + sv, cv - su).
struct Rotation {
  Index column;
  double c;
  double s;
};

// Applied entry by entry, with a parameter a.
enum class Function {
  kExp,         // exp(a x)
  kWave,        // sqrt(2) cos(x + a)
  kLeaky,       // x above zero, and a x below
  kLeakySlope,  // its derivative
  kTanh,
  kLogRatio,  // log(1 + x) / x, from 0 to 1
  kPower,     // x^a, and 0 at 0
  kMatern1,   // Matern's functions of smoothness 1/2, 3/2 and 5/2, at the distance sqrt(a x)
  kMatern3,
  kMatern5,
};

// An activation f whose Gaussian moments are known: erf, or sqrt(linear) t + sqrt(even) |t|.
struct Moments {
  bool erf;
  double linear;
  double even;
};

constexpr Index kPanelPoints = 8;
constexpr Index kScreenPoints = 32;
constexpr Index kScreenQueries = 6;

// The serial inner loops, compiled once for each instruction set.
// Only plain data crosses this boundary, and no result depends on where an input lies in memory.
struct Kernels {
  const char* name;
  // c += alpha a b, in the given form.
  void (*multiply)(Form form, double alpha, ConstView a, ConstView b, MatrixView c);
  // The same on the lower triangle of a square c, for kAtB and kABt.
  void (*multiply_lower)(Form form, double alpha, ConstView a, ConstView b, MatrixView c);
  // c += a b' in single precision; only its lower triangle if a and b are the same. They may have
  // more rows than c needs, since whole registers of 16 are far quicker.
  void (*multiply_single)(View<const float> a, View<const float> b, MatrixView c);
  void (*round_to_single)(const double* from, float* to, Index size);
  void (*solve)(Solve kind, ConstView lower, MatrixView b);
  bool (*cholesky)(MatrixView a);
  double (*dot)(const double* x, const double* y, Index size);
  // y += alpha x
  void (*axpy)(double alpha, const double* x, double* y, Index size);
  // x = scale x + offset
  void (*affine)(double scale, double offset, double* x, Index size);
  // y *= x, entry by entry.
  void (*scale_each)(const double* x, double* y, Index size);
  // y += alpha a x, where x has the given step.
  void (*add_columns)(double alpha, ConstView a, const double* x, Index step, double* y);
  // y += alpha a'x. Meanwhile the block that lies `ahead` rows further down is brought into cache.
  void (*add_dots)(double alpha, ConstView a, const double* x, Index ahead, double* y);
  // y += a x, reading the lower triangle of the symmetric a. It may lack its last columns, in
  // fours.
  void (*add_symmetric)(ConstView a, const double* x, double* y);
  // For each row w of `rows`: out = sum_j weights[j] z_j^2, with z_j = w_j - links[j] z_(j-1).
  void (*chain_squares)(ConstView rows, const double* links, const double* weights, double* out);
  void (*rotate)(const Rotation* rotations, Index count, MatrixView a);
  void (*map)(Function function, double a, double* x, Index count);
  // Squared distances or inner products: see points.h.
  void (*pair_panels)(bool distances, const double* x, const double* z, Index dimension,
                      MatrixView out);
  // For Gaussian pairs (u, v): turns their covariances into E f(u) f(v), and gives E f'(u) f'(v).
  void (*gaussian_moments)(Moments kind, const double* variances, double variance, double* products,
                           double* slopes, Index count);
  // out[i] = sum_k coefficients(i, k) others[k step] correlations[i]^k
  void (*hermite_series)(ConstView coefficients, const double* others, Index step,
                         const double* correlations, double* out);
  // Copies the `left` items whose flag is 0, and then those whose flag is 1, each in their order.
  void (*partition)(const std::uint32_t* from, Index count, Index left, const std::uint8_t* flags,
                    std::uint32_t* to);
  void (*point_distances)(const double* x, Index count, Index dimension, const double* query,
                          double* out);
  // The place of the first such value; `count` if there is none.
  Index (*first_at_most)(const double* x, Index count, double bound);
  // x = (nearest / x)^power
  void (*inverse_powers)(double nearest, double power, double* x, Index count);
  // The inner products of a panel of points with one of queries, a query after another. Sets the
  // bit of each query that has one within its bound.
  unsigned (*screen)(const float* points, const float* queries, Index depth, const float* bounds,
                     float* out);
  // out += (x - value)^2
  void (*add_squared_gaps)(const double* x, double value, double* out, Index size);
};

// The best set for this processor, and at most the one that INTERPOLEARN_SIMD names.
const Kernels& kernels();

namespace baseline {
extern const Kernels kKernels;
}

// gcc misaligns spilled AVX registers on Windows.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
#define INTERPOLEARN_HAS_AVX2
namespace avx2 {
extern const Kernels kKernels;
}
namespace avx512 {
Kernels widened(Kernels table);
}
#endif

}  // namespace interpolearn
