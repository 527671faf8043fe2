#pragma once

#include <functional>

#include "linalg/kernels.h"
#include "support/matrix.h"

namespace interpolearn {

// A function of the user's, applied in place to each entry.
using HostMap = std::function<void(MatrixView)>;

struct Activation {
  // kLeaky covers ReLU (slope 0) and |t| (slope -1). kPureAbs is |t| with mean 0 and variance 1.
  enum Kind : int { kLeaky, kPureAbs, kErf, kTanh, kHost } kind = kLeaky;
  double slope = 0;
  HostMap host{};

  void apply(MatrixView values) const;
  void differentiate(MatrixView values) const;

  bool has_closed_moments() const { return kind == kLeaky || kind == kErf; }
  Moments moments() const;
};

// Of |t| for a standard normal t: the mean, and one over the standard deviation.
constexpr double kAbsMean = 0.79788456080286536;
constexpr double kAbsScale = 1.6588967399703064;

}  // namespace interpolearn
