#pragma once

#include <functional>

#include "support/matrix.h"

namespace interpolearn {

// The function of the index in a single-index model.
struct Link {
  enum Kind : int { kIdentity, kTanh, kLogistic, kSoftplus, kExp, kLeaky } kind = kIdentity;
  std::function<void(MatrixView)> host{};  // if given, it stands in for the kind

  Vector operator()(Vector index) const;

  // By central differences.
  Vector slopes(const Vector& index) const;
};

}  // namespace interpolearn
