#include "kernel/activation.h"

#include <algorithm>
#include <cmath>

#include "support/parallel.h"

namespace interpolearn {
namespace {

template <class Change>
void change_each(MatrixView values, const Change& change) {
  parallel_each(values.cols, 4 * values.rows, [&](Index j) {
    std::transform(values.col(j), values.col(j) + values.rows, values.col(j), change);
  });
}

void map_each(MatrixView values, Function function, double parameter) {
  parallel_each(values.cols, 2 * values.rows,
                [&](Index j) { kernels().map(function, parameter, values.col(j), values.rows); });
}

// For a function known only by its values.
void central_differences(const HostMap& function, MatrixView values) {
  const auto step = [](double t) { return 6e-6 * std::max(std::abs(t), 1.0); };
  const Matrix above = Matrix::copy_of(values);
  const Matrix below = Matrix::copy_of(values);
  change_each(above, [&](double t) { return t + step(t); });
  change_each(below, [&](double t) { return t - step(t); });
  function(above);
  function(below);
  for (Index j = 0; j < values.cols; ++j) {
    for (Index i = 0; i < values.rows; ++i)
      values(i, j) = (above(i, j) - below(i, j)) / (2 * step(values(i, j)));
  }
}

}  // namespace

void Activation::apply(MatrixView values) const {
  switch (kind) {
    case kLeaky:
      return map_each(values, Function::kLeaky, slope);
    case kPureAbs:
      return change_each(values, [](double t) { return kAbsScale * (std::abs(t) - kAbsMean); });
    case kErf:
      return change_each(values, [](double t) { return std::erf(t); });
    case kTanh:
      return map_each(values, Function::kTanh, 0);
    case kHost:
      return host(values);
  }
}

void Activation::differentiate(MatrixView values) const {
  switch (kind) {
    case kLeaky:
      return map_each(values, Function::kLeakySlope, slope);
    case kPureAbs:
      return change_each(values, [](double t) { return std::copysign(kAbsScale, t); });
    case kErf:
      change_each(values, [](double t) { return t * t - std::log(std::sqrt(2.0) * kAbsMean); });
      return map_each(values, Function::kExp, -1);
    case kTanh:
      apply(values);
      return change_each(values, [](double t) { return 1 - t * t; });
    case kHost:
      return central_differences(host, values);
  }
}

// A leaky unit is a multiple of t plus a multiple of |t|, and the two are uncorrelated.
Moments Activation::moments() const {
  return {kind == kErf, std::pow((1 + slope) / 2, 2), std::pow((1 - slope) / 2, 2)};
}

}  // namespace interpolearn
