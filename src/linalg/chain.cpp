#include "linalg/chain.h"

#include "linalg/products.h"

namespace interpolearn {

Traces traces_from_root(ConstView root) {
  const Matrix inverse = gram(Form::kABt, root);
  mirror_lower(inverse);
  return {sum_of_squares(root), sum_of_squares(inverse)};
}

Chain Chain::identity(Index size) { return Chain(size); }

Chain Chain::of_tridiagonal(const Diagonals& t, double shift) {
  Chain chain(length(t.main));
  double previous = 0;
  for (Index j = 0; j < length(t.main); ++j) {
    chain.links_[j] = t.links[j] * previous;
    chain.inverse_pivots_[j] = previous = 1 / (t.main[j] + shift - chain.links_[j] * t.links[j]);
  }
  return chain;
}

Chain Chain::of_bidiagonal(const Diagonals& b, double shift) {
  Chain chain(length(b.main));
  double excess = 0;  // of the pivot over the square of B's diagonal
  for (Index j = 0; j < length(b.main); ++j) {
    if (j == 0) {
      excess = shift + b.links[0] * b.links[0];
    } else {
      const double previous = chain.inverse_pivots_[j - 1];
      chain.links_[j] = b.links[j] * (b.main[j - 1] * previous);
      excess = shift + b.links[j] * b.links[j] * (excess * previous);
    }
    chain.inverse_pivots_[j] = 1 / (b.main[j] * b.main[j] + excess);
  }
  return chain;
}

void Chain::solve(MatrixView b) const {
  for (Index k = 0; k < b.cols; ++k) {
    double* x = b.col(k);
    for (Index j = 1; j < b.rows; ++j) x[j] -= links_[j] * x[j - 1];
    double carried = 0;
    for (Index j = b.rows - 1; j >= 0; --j) {
      x[j] = x[j] * inverse_pivots_[j] - carried;
      carried = links_[j] * x[j];
    }
  }
}

void Chain::quadratic_forms(ConstView rows, double* out) const {
  kernels().chain_squares(rows, links_.data(), inverse_pivots_.data(), out);
}

InverseEntry Chain::climb(Traces& traces) const {
  // Column j of S, below the diagonal, is column j + 1 times -links[j + 1].
  double diagonal = 0;
  double below = 0;  // sum of squares under the diagonal
  double link_squared = 0;
  for (Index j = length(links_) - 1; j >= 0; --j) {
    below = link_squared * (below + diagonal * diagonal);
    diagonal = inverse_pivots_[j] + link_squared * diagonal;
    traces.first += diagonal;
    traces.second += diagonal * diagonal + 2 * below;
    link_squared = links_[j] * links_[j];
  }
  return {diagonal, diagonal * diagonal + below};
}

Traces Chain::traces() const {
  Traces traces;
  climb(traces);
  return traces;
}

InverseEntry Chain::end_entry(bool last) const {
  Traces unused;
  if (!last) return climb(unused);
  // The last column decays upwards by the same links. The sum runs from its small end, since
  // the entries themselves would underflow.
  double relative = 0;
  for (const double link : links_) relative = 1 + link * link * relative;
  const double diagonal = inverse_pivots_.back();
  return {diagonal, diagonal * diagonal * relative};
}

}  // namespace interpolearn
