#pragma once

#include <vector>

#include "linalg/chain.h"
#include "support/matrix.h"

namespace interpolearn {

// The condition number up to which an inverse keeps eight digits.
constexpr double kEightDigits = 1e8;

// (A + shift)^-1 = E S E' for a Gram matrix A and some shifts, where only the chain S depends
// on the shift. One shift takes a Cholesky factor; several share a tridiagonal reduction.
class GramInverse {
 public:
  // Takes the lower triangle of A and ascending shifts. It keeps only the shifts, perhaps none,
  // at which A + shift has a condition number within the limit.
  GramInverse(Matrix gram, const Vector& shifts, double condition_limit);

  // From a Cholesky factor of A + shift, which must outlive the object.
  GramInverse(ConstView factor, double shift);

  // That factor, if there is one shift and it was kept; otherwise it has no rows.
  ConstView triangle() const { return triangular_ ? factor_ : ConstView(); }

  const Vector& shifts() const { return shifts_; }
  const std::vector<Chain>& chains() const { return chains_; }
  Index size() const { return factor_.rows; }

  // At the first shift, which is the worst.
  double condition() const { return conditions_.empty() ? 0 : conditions_[0]; }

  // Lets go of the shifts that a lower limit would not have kept.
  void tighten(double condition_limit);

  // Applies each shift's inverse to its own equal share of the columns of b.
  void solve(MatrixView b) const;

  Matrix basis() const;  // E
  Traces traces(Index step) const;

 private:
  void factor(Matrix gram, double shift);
  void reduce(Matrix gram, const Vector& shifts);

  bool triangular_;
  double limit_;
  Matrix own_factor_;
  ConstView factor_;  // the Cholesky factor, or the orthogonal basis
  Vector shifts_;
  std::vector<Chain> chains_;
  Vector conditions_;
};

}  // namespace interpolearn
