#include "descent/loss.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace interpolearn {

namespace {

struct Terms {
  double value;
  double slope;
  double curvature;
};

Terms huber(double residual, double delta) {
  const double size = std::abs(residual);
  if (size <= delta) return {residual * residual / 2, residual, 1};
  // The true curvature of 0 would leave Newton's method without a direction.
  return {delta * (size - delta / 2), std::copysign(delta, residual), 1e-3 * delta / size};
}

// In the margin m, over exp(shift). The shift is 0 unless every margin is positive.
Terms logistic(double m, double shift) {
  const double tail = std::exp(-std::abs(m)), share = 1 / (1 + tail);
  if (m <= 0) return {std::log1p(tail) - m, -share, tail * share * share};
  const double scaled = shift == 0 ? tail : std::exp(-m - shift);
  return {tail < kEpsilon ? scaled : scaled * std::log1p(tail) / tail, -scaled * share,
          scaled * share * share};
}

Terms exponential(double m, double shift) {
  const double scaled = std::exp(-m - shift);
  return {scaled, -scaled, scaled};
}

}  // namespace

double Loss::Value::log() const { return log_scale + std::log(mean); }

Loss::Value Loss::differentiate(const double* targets, double* scores, Index count,
                                double* curvatures) const {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  Value value;
  if (of_margin()) {
    double worst = -kInfinity;
    for (Index i = 0; i < count; ++i) worst = std::max(worst, -targets[i] * scores[i]);
    value.log_scale = kind == kLogistic ? std::min(worst, 0.0) : worst;
  }
  for (Index i = 0; i < count; ++i) {
    const double margin = targets[i] * scores[i], residual = scores[i] - targets[i];
    const Terms terms = kind == kLogistic      ? logistic(margin, value.log_scale)
                        : kind == kExponential ? exponential(margin, value.log_scale)
                        : kind == kHuber       ? huber(residual, delta)
                                               : huber(residual, kInfinity);
    value.mean += terms.value;
    scores[i] = of_margin() ? terms.slope * targets[i] : terms.slope;
    if (curvatures != nullptr) curvatures[i] = terms.curvature;
  }
  value.mean /= real(count);
  return value;
}

}  // namespace interpolearn
