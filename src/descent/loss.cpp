#include "descent/loss.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "linalg/kernels.h"

namespace interpolearn {

namespace {

// Gives the sum of the losses. The squared loss is Huber's with an infinite delta.
double add_residuals(double delta, const double* targets, double* scores, Index count,
                     double* curvatures) {
  double total = 0;
  for (Index i = 0; i < count; ++i) {
    const double residual = scores[i] - targets[i];
    const double slope = std::min(std::max(residual, -delta), delta);
    total += slope * (residual - slope / 2);
    scores[i] = slope;
    // The true curvature of 0 would leave Newton's method without a direction.
    if (curvatures != nullptr) curvatures[i] = slope == residual ? 1 : 1e-3 * slope / residual;
  }
  return total;
}

constexpr Index kBatch = 128;

// Adds to `sum` the losses of at most kBatch margins, over exp(shift). For the logistic loss, the
// shift is 0 unless every margin is positive.
void add_margins(bool logistic, double shift, const double* targets, double* scores, Index count,
                 double* curvatures, double& sum) {
  std::array<double, kBatch> margins, tails, scaled, ratios;  // each is written before it is read
  for (Index i = 0; i < count; ++i) {
    margins[i] = targets[i] * scores[i];
    tails[i] = std::abs(margins[i]);
    scaled[i] = logistic ? tails[i] + shift : margins[i] + shift;
  }
  kernels().map(Function::kExp, -1, scaled.data(), count);
  if (logistic) {
    if (shift != 0) kernels().map(Function::kExp, -1, tails.data(), count);
    if (shift == 0) std::copy_n(scaled.begin(), count, tails.begin());
    std::copy_n(tails.begin(), count, ratios.begin());
    kernels().map(Function::kLogRatio, 0, ratios.data(), count);
  }
  double total = 0;
  for (Index i = 0; i < count; ++i) {
    const double share = logistic ? 1 / (1 + tails[i]) : 1;
    const double wrong = logistic && margins[i] <= 0 ? 1 : 0;
    // The product with the margin also carries on any NaN, which the exponential drops.
    total += scaled[i] * (logistic ? ratios[i] : 1) - wrong * margins[i];
    scores[i] = -targets[i] * share * std::max(scaled[i], wrong);
    if (curvatures != nullptr) curvatures[i] = scaled[i] * share * share;
  }
  sum += total;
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
    for (Index i = 0; i < count; i += kBatch) {
      add_margins(kind == kLogistic, value.log_scale, targets + i, scores + i,
                  std::min(kBatch, count - i), curvatures != nullptr ? curvatures + i : nullptr,
                  value.mean);
    }
  } else {
    value.mean =
        add_residuals(kind == kHuber ? delta : kInfinity, targets, scores, count, curvatures);
  }
  value.mean /= real(count);
  return value;
}

}  // namespace interpolearn
