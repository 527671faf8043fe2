#include "descent/link.h"

#include <algorithm>
#include <cmath>
#include <utility>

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

}  // namespace

Vector Link::operator()(Vector index) const {
  if (host) {
    host({index.data(), length(index)});
  } else {
    parallel_each(length(index), 16, [&](Index i) { index[i] = value_of(kind, index[i]); });
  }
  return index;
}

Vector Link::slopes(const Vector& index) const {
  const auto reach = [&](Index i) { return 1e-6 * std::max(std::abs(index[i]), 1.0); };
  const auto values_at = [&](double side) {
    Vector moved(index.size());
    parallel_each(length(index), 4, [&](Index i) { moved[i] = index[i] + side * reach(i); });
    return (*this)(std::move(moved));
  };
  Vector result = values_at(1);
  const Vector below = values_at(-1);
  parallel_each(length(index), 4,
                [&](Index i) { result[i] = (result[i] - below[i]) / (2 * reach(i)); });
  return result;
}

}  // namespace interpolearn
