// A register of doubles, as wide as the including unit's instruction set allows.
#pragma once

#include <cstring>

#include "support/matrix.h"

namespace interpolearn::INTERPOLEARN_ISA {
namespace {

constexpr Index kLanes = INTERPOLEARN_LANES;
using Lanes = double __attribute__((vector_size(kLanes * sizeof(double))));

inline Lanes load(const double* x) {
  Lanes lanes;
  std::memcpy(&lanes, x, sizeof lanes);
  return lanes;
}

inline void store(double* x, Lanes lanes) { std::memcpy(x, &lanes, sizeof lanes); }

inline double total(Lanes lanes) {
  double sum = lanes[0];
  for (Index i = 1; i < kLanes; ++i) sum += lanes[i];
  return sum;
}

// The end of an array goes through a full register too, so a value does not depend on its place.
inline Lanes load_some(const double* x, Index count) {
  if (count >= kLanes) return load(x);
  Lanes lanes{};
  for (Index i = 0; i < count; ++i) lanes[i] = x[i];
  return lanes;
}

inline void store_some(double* x, Lanes lanes, Index count) {
  if (count >= kLanes) return store(x, lanes);
  for (Index i = 0; i < count; ++i) x[i] = lanes[i];
}

}  // namespace
}  // namespace interpolearn::INTERPOLEARN_ISA
