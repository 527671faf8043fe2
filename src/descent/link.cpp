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

}  // namespace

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
