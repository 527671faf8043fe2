#pragma once

#include "linalg/reductions.h"
#include "support/matrix.h"

namespace interpolearn {

// The traces of S and S^2, for some inverse S.
struct Traces {
  double first = 0;
  double second = 0;
};

// A diagonal entry of some inverse S, and the squared norm of its column.
struct InverseEntry {
  double diagonal = 0;
  double squared_norm = 0;
};

// For S = root root'.
Traces traces_from_root(ConstView root);

// S = (T + shift)^-1 for a tridiagonal T, held as the LDL' factors of T + shift.
class Chain {
 public:
  static Chain identity(Index size);
  static Chain of_tridiagonal(const Diagonals& t, double shift);
  // T = BB', where links[0] may hold one more column on the left of B. No subtraction occurs, so
  // the factors are accurate at any condition number.
  static Chain of_bidiagonal(const Diagonals& b, double shift);

  // b = S b
  void solve(MatrixView b) const;

  // out[i] = w'S w, for each row w.
  void quadratic_forms(ConstView rows, double* out) const;

  Traces traces() const;

  // For the first column of S, or the last.
  InverseEntry end_entry(bool last) const;

 private:
  explicit Chain(Index size) : links_(size, 0.0), inverse_pivots_(size, 1.0) {}

  // Returns the first entry, and adds every entry to `traces`.
  InverseEntry climb(Traces& traces) const;

  Vector links_;  // of L, below its unit diagonal
  Vector inverse_pivots_;
};

}  // namespace interpolearn
