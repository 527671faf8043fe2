// Elementary functions on whole registers, good to about one unit in the last place.
// Only an instruction set's unit includes this.
#pragma once

#include <cstdint>

#include "linalg/kernels.h"
#include "linalg/lanes.h"

namespace interpolearn::INTERPOLEARN_ISA {
namespace {

using Words = std::uint64_t __attribute__((vector_size(sizeof(Lanes))));

constexpr double kPi = 3.14159265358979323846;
// Adding this rounds to a whole number, which is then in the low bits.
constexpr double kRounder = 0x1.8p52;

#define INTERPOLEARN_INLINE inline __attribute__((always_inline))

INTERPOLEARN_INLINE Lanes splat(double value) { return Lanes{} + value; }

template <class Mask>
INTERPOLEARN_INLINE Lanes choose(Mask mask, Lanes yes, Lanes no) {
  const auto bits = reinterpret_cast<Words>(mask);
  return reinterpret_cast<Lanes>((bits & reinterpret_cast<Words>(yes)) |
                                 (~bits & reinterpret_cast<Words>(no)));
}

INTERPOLEARN_INLINE Lanes larger(Lanes a, Lanes b) { return choose(a > b, a, b); }
INTERPOLEARN_INLINE Lanes smaller(Lanes a, Lanes b) { return choose(a < b, a, b); }
INTERPOLEARN_INLINE Lanes magnitude(Lanes x) {
  return reinterpret_cast<Lanes>(reinterpret_cast<Words>(x) << 1 >> 1);
}

INTERPOLEARN_INLINE Lanes root(Lanes x) {
#if INTERPOLEARN_LANES == 8
  return _mm512_maskz_sqrt_pd(0xff, x);
#elif INTERPOLEARN_LANES == 4
  return _mm256_sqrt_pd(x);
#else
  return Lanes{__builtin_sqrt(x[0]), __builtin_sqrt(x[1])};
#endif
}

constexpr double inverse_factorial(int k) { return k == 0 ? 1 : inverse_factorial(k - 1) / k; }

struct ExpTerms {
  static constexpr double at(int k) { return inverse_factorial(k); }
};
struct SineTerms {
  static constexpr double at(int k) { return (k % 2 == 0 ? 1 : -1) * inverse_factorial(2 * k + 1); }
};
struct AtanhTerms {
  static constexpr double at(int k) { return 1.0 / (2 * k + 1); }
};

// atan(t) / t in powers of t^2, up to t = tan(pi / 8): its series, economised by Chebyshev's
// polynomials to an error of 1e-18.
struct AtanTerms {
  static constexpr double at(int k) {
    constexpr double kTerms[] = {1.0,
                                 -0.33333333333333126,
                                 0.1999999999994232,
                                 -0.14285714279379425,
                                 0.11111110750911748,
                                 -0.09090896971288263,
                                 0.07692048069903064,
                                 -0.06662981521608813,
                                 0.058470853379867245,
                                 -0.05035998599855658,
                                 0.0379871811023464,
                                 -0.017828561894624013};
    return kTerms[k];
  }
};

template <class Terms, int K, int End>
INTERPOLEARN_INLINE Lanes alternate_terms(Lanes square) {
  constexpr double kTerm = Terms::at(K);
  if constexpr (K + 2 >= End) {
    return splat(kTerm);
  } else {
    return kTerm + square * alternate_terms<Terms, K + 2, End>(square);
  }
}

// A power series, with its even and odd terms side by side to halve the wait.
template <class Terms, int End>
INTERPOLEARN_INLINE Lanes series(Lanes x) {
  constexpr double kFirst = Terms::at(0);
  const Lanes square = x * x;
  return kFirst +
         x * (alternate_terms<Terms, 1, End>(square) + x * alternate_terms<Terms, 2, End>(square));
}

INTERPOLEARN_INLINE Lanes exponential(Lanes x) {
  const Lanes clamped = smaller(larger(x, splat(-708)), splat(709));
  const Lanes shifted = clamped * 1.4426950408889634 + kRounder;
  const Lanes k = shifted - kRounder;
  const Lanes rest = (clamped - k * 0x1.62e42feep-1) - k * 0x1.a39ef35793c76p-33;
  const auto power = reinterpret_cast<Lanes>((reinterpret_cast<Words>(shifted) + 1023) << 52);
  return choose(x < -708, Lanes{}, series<ExpTerms, 14>(rest) * power);
}

// For positive, normal numbers.
INTERPOLEARN_INLINE Lanes logarithm(Lanes x) {
  constexpr std::uint64_t kRootHalf = 0x3fe6a09e667f3bcdU;
  const Words exponent =
      (reinterpret_cast<Words>(x) - kRootHalf + (std::uint64_t{1024} << 52)) >> 52;
  const auto m = reinterpret_cast<Lanes>(reinterpret_cast<Words>(x) - ((exponent - 1024) << 52));
  const Lanes k = reinterpret_cast<Lanes>(exponent + reinterpret_cast<Words>(splat(kRounder))) -
                  (kRounder + 1024);
  const Lanes t = (m - 1) / (m + 1);
  return k * 0.6931471805599453 + 2 * t * series<AtanhTerms, 11>(t * t);
}

INTERPOLEARN_INLINE Lanes cosine(Lanes x) {
  // cos(x) = -(-1)^k sin(x - (k + 1/2) pi)
  const Lanes shifted = (x * (1 / kPi) - 0.5) + kRounder;
  const Lanes k = (shifted - kRounder) + 0.5;
  const Lanes rest = (x - k * 0x1.921fb544p1) - k * 0x1.0b4611a626331p-33;
  const Lanes angle =
      smaller(larger(rest, splat(-1.6)), splat(1.6));  // in case x is absurdly large
  const Lanes sine = angle * series<SineTerms, 11>(angle * angle);
  return reinterpret_cast<Lanes>(reinterpret_cast<Words>(sine) ^
                                 (~reinterpret_cast<Words>(shifted) << 63));
}

// The angle of (c, s), for s >= 0, is base + atan(tangent); pi / 2 at the origin.
struct Angle {
  Lanes base;
  Lanes tangent;  // at most tan(pi / 8) in size

  INTERPOLEARN_INLINE Lanes value() const {
    return base + tangent * series<AtanTerms, 12>(tangent * tangent);
  }
};

INTERPOLEARN_INLINE Angle angle_of(Lanes s, Lanes c) {
  const Lanes low = smaller(s, magnitude(c));
  const Lanes high = larger(larger(s, magnitude(c)), splat(1e-300));
  const auto folded = low > 0.41421356237309503 * high;
  const auto steep = s >= magnitude(c);
  const Lanes t = choose(folded, low - high, low) / choose(folded, low + high, high);
  const Lanes base = choose(folded, splat(kPi / 4), choose(steep, splat(kPi / 2), Lanes{}));
  return {choose(c < 0, kPi - base, base), choose(steep ^ (c < 0), -t, t)};
}

template <Function F>
INTERPOLEARN_INLINE Lanes evaluate(Lanes x, double a) {
  if constexpr (F == Function::kExp) return exponential(a * x);
  if constexpr (F == Function::kWave) return 1.4142135623730951 * cosine(x + a);
  if constexpr (F == Function::kLeakySlope) return choose(x > 0, splat(1), splat(a));
  if constexpr (F == Function::kLeaky) return choose(x > 0, x, a * x);
  if constexpr (F == Function::kTanh) return 1 - 2 / (exponential(2 * x) + 1);
  if constexpr (F == Function::kLogRatio) {
    const Lanes inverse = 1 / (2 + x);
    return 2 * inverse * series<AtanhTerms, 18>((x * inverse) * (x * inverse));
  }
  if constexpr (F == Function::kPower) return choose(x > 0, exponential(a * logarithm(x)), Lanes{});
  const Lanes r = smaller(root(a * x), splat(1000));
  if constexpr (F == Function::kMatern1) return exponential(-r);
  if constexpr (F == Function::kMatern3) return (1 + r) * exponential(-r);
  return (1 + r + r * r * (1.0 / 3)) * exponential(-r);
}

template <Function F>
void map_with(double a, double* x, Index count) {
  for (Index i = 0; i < count; i += kLanes)
    store_some(x + i, evaluate<F>(load_some(x + i, count - i), a), count - i);
}

inline void map(Function function, double a, double* x, Index count) {
  switch (function) {
    case Function::kExp:
      return map_with<Function::kExp>(a, x, count);
    case Function::kWave:
      return map_with<Function::kWave>(a, x, count);
    case Function::kLeakySlope:
      return map_with<Function::kLeakySlope>(a, x, count);
    case Function::kLeaky:
      return map_with<Function::kLeaky>(a, x, count);
    case Function::kTanh:
      return map_with<Function::kTanh>(a, x, count);
    case Function::kLogRatio:
      return map_with<Function::kLogRatio>(a, x, count);
    case Function::kPower:
      return map_with<Function::kPower>(a, x, count);
    case Function::kMatern1:
      return map_with<Function::kMatern1>(a, x, count);
    case Function::kMatern3:
      return map_with<Function::kMatern3>(a, x, count);
    case Function::kMatern5:
      return map_with<Function::kMatern5>(a, x, count);
  }
}

// In three loops, since one would be a chain too long for the processor to overlap with the next.
inline void gaussian_moments(Moments kind, const double* variances, double variance,
                             double* products, double* slopes, Index count) {
  constexpr Index kBatch = 32;
  Lanes sines[kBatch];
  Angle angles[kBatch];
  for (Index first = 0; first < count; first += kBatch * kLanes) {
    const Index last = count < first + kBatch * kLanes ? count : first + kBatch * kLanes;
    for (Index i = first, k = 0; i < last; i += kLanes, ++k) {
      const Lanes q = load_some(variances + i, count - i);
      const Lanes c = load_some(products + i, count - i);
      // The root of a square is exact, so equal inputs are at an angle of exactly zero.
      const Lanes reach = kind.erf ? root((q + 0.5) * (variance + 0.5)) : root(q * variance);
      sines[k] = root(larger((reach - c) * (reach + c), Lanes{}));
    }
    for (Index i = first, k = 0; i < last; i += kLanes, ++k)
      angles[k] = angle_of(sines[k], load_some(products + i, count - i));
    for (Index i = first, k = 0; i < last; i += kLanes, ++k) {
      const Lanes s = sines[k], c = load_some(products + i, count - i);
      const Lanes straight = 1 - angles[k].value() * (2 / kPi);
      const Lanes value =
          kind.erf ? straight : kind.linear * c + kind.even * (s * (2 / kPi) + straight * c);
      store_some(products + i, value, count - i);
      store_some(slopes + i,
                 kind.erf ? (2 / kPi) / larger(s, splat(0.5)) : kind.linear + kind.even * straight,
                 count - i);
    }
  }
}

inline void hermite_series(ConstView coefficients, const double* others, Index step,
                           const double* correlations, double* out) {
  for (Index i = 0; i < coefficients.rows; i += 2 * kLanes) {
    const Index left = coefficients.rows - i;
    const Lanes rho0 = load_some(correlations + i, left),
                rho1 = load_some(correlations + i + kLanes, left - kLanes);
    Lanes sum0{}, sum1{};
    for (Index k = coefficients.cols - 1; k >= 0; --k) {
      sum0 = sum0 * rho0 + load_some(&coefficients(i, k), left) * others[k * step];
      sum1 =
          sum1 * rho1 + load_some(&coefficients(i, k) + kLanes, left - kLanes) * others[k * step];
    }
    store_some(out + i, sum0, left);
    store_some(out + i + kLanes, sum1, left - kLanes);
  }
}

// x = (nearest / x)^power, where that ratio is at most 1. Halves of whole powers need no logarithm.
inline void inverse_powers(double nearest, double power, double* x, Index count) {
  const auto whole = static_cast<Index>(power < 64 ? power : 0);
  const double rest = power - real(whole);
  Index i = 0;
  for (; power == 1 && i + kLanes <= count; i += kLanes) store(x + i, nearest / load(x + i));
  for (; i < count; i += kLanes) {
    Lanes ratio = nearest / load_some(x + i, count - i);
    Lanes result = rest == 0     ? splat(1)
                   : rest == 0.5 ? root(ratio)
                                 : evaluate<Function::kPower>(ratio, rest);
    for (Index bits = whole; bits > 0; bits /= 2, ratio *= ratio) {
      if (bits % 2 == 1) result *= ratio;
    }
    store_some(x + i, result, count - i);
  }
}

}  // namespace
}  // namespace interpolearn::INTERPOLEARN_ISA
