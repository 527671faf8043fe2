#include "descent/link.h"

#include <algorithm>
#include <cmath>

#include "support/error.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

double value_of(Link::Kind kind, double t) {
  switch (kind) {
    case Link::kIdentity:
      return t;
    case Link::kTanh:
      return std::tanh(t);
    case Link::kLogistic:
      return 1 / (1 + std::exp(-t));
    case Link::kSoftplus:
      return std::max(t, 0.0) + std::log1p(std::exp(-std::abs(t)));
    case Link::kExp:
      return std::exp(t);
    case Link::kLeaky:
      return std::max(t, t / 10);
  }
  throw_damaged();
}

double inverse_of(Link::Kind kind, double y) {
  switch (kind) {
    case Link::kIdentity:
      return y;
    case Link::kTanh:
      return std::atanh(y);
    case Link::kLogistic:
      return std::log(y / (1 - y));
    case Link::kSoftplus:
      return y + std::log(-std::expm1(-y));
    case Link::kExp:
      return std::log(y);
    case Link::kLeaky:
      return std::min(y, 10 * y);
  }
  throw_damaged();
}

// Bisection, for all rows at once, since a call to the host is dear.
Vector search_inverse(const Link& link, const double* targets, const Vector& near) {
  const Index n = length(near);
  Vector inner = near, outer(n, NAN), first(n), trial(n), values(n);
  link.apply(near.data(), first.data(), n);
  const auto try_each = [&](const auto& place) {
    for (Index i = 0; i < n; ++i) trial[i] = place(i);
    link.apply(trial.data(), values.data(), n);
  };
  const auto crossed = [&](Index i) {
    return first[i] < targets[i] ? values[i] >= targets[i] : values[i] <= targets[i];
  };
  const auto is_open = [](double end) { return std::isnan(end); };
  for (int k = 0; k < 40 && std::any_of(outer.begin(), outer.end(), is_open); ++k) {
    const double reach = std::ldexp(k % 2 == 0 ? 1 : -1, k / 2 - 1);
    try_each([&](Index i) { return near[i] + (is_open(outer[i]) ? reach : 0); });
    for (Index i = 0; i < n; ++i) outer[i] = is_open(outer[i]) && crossed(i) ? trial[i] : outer[i];
  }
  for (int k = 0; k < 32; ++k) {
    try_each([&](Index i) { return is_open(outer[i]) ? near[i] : (inner[i] + outer[i]) / 2; });
    for (Index i = 0; i < n; ++i) (crossed(i) ? outer : inner)[i] = trial[i];
  }
  return outer;
}

}  // namespace

Vector Link::invert(const double* targets, const Vector& near) const {
  if (host) return search_inverse(*this, targets, near);
  Vector result(length(near));
  parallel_each(length(near), 16, [&](Index i) {
    const double index = inverse_of(kind, targets[i]);
    result[i] = std::isfinite(index) ? index : NAN;
  });
  return result;
}

void Link::apply(const double* index, double* out, Index count) const {
  parallel_each(count, 16, [&](Index i) { out[i] = host ? index[i] : value_of(kind, index[i]); });
  if (host) host({out, count});
}

void Link::differentiate(const double* index, double* out, Index count) const {
  const auto reach = [&](Index i) { return 1e-6 * std::max(std::abs(index[i]), 1.0); };
  const Matrix below(count, 1);
  parallel_each(count, 4, [&](Index i) {
    out[i] = index[i] + reach(i);
    below(i, 0) = index[i] - reach(i);
  });
  apply(out, out, count);
  apply(below.data, below.data, count);
  parallel_each(count, 4, [&](Index i) { out[i] = (out[i] - below(i, 0)) / (2 * reach(i)); });
}

}  // namespace interpolearn
