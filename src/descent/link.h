#pragma once

#include <functional>

#include "support/matrix.h"

namespace interpolearn {

// The function of the index in a single-index model.
struct Link {
  enum Kind : int { kIdentity, kTanh, kLogistic, kSoftplus, kExp, kLeaky } kind = kIdentity;
  std::function<void(MatrixView)> host{};  // if given, it stands in for the kind
  bool monotone = true;

  // `out` may be `index`.
  void apply(const double* index, double* out, Index count) const;

  // By central differences.
  void differentiate(const double* index, double* out, Index count) const;

  // An index at which a monotone link takes each target, or NaN. That of a host is searched for
  // outwards from `near`, to about nine digits.
  Vector invert(const double* targets, const Vector& near) const;
};

}  // namespace interpolearn
