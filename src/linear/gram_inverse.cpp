#include "linear/gram_inverse.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/products.h"
#include "linalg/spectrum.h"
#include "linalg/triangular.h"
#include "linear/ridge_solver.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

// Of a symmetric matrix, from its lower triangle, after scaling to a unit diagonal.
double scaled_frobenius_norm(ConstView a) {
  Vector inverse_diagonal(a.rows);
  for (Index i = 0; i < a.rows; ++i) inverse_diagonal[i] = 1 / a(i, i);
  Vector columns(a.cols);
  parallel_each(a.cols, a.rows, [&](Index j) {
    double sum = 0;
    for (Index i = j + 1; i < a.rows; ++i) sum += a(i, j) * inverse_diagonal[i] * a(i, j);
    columns[j] = sum;
  });
  return std::sqrt(real(a.rows) + 2 * dot(columns.data(), inverse_diagonal.data(), a.cols));
}

}  // namespace

GramInverse::GramInverse(Matrix gram, const Vector& shifts, double condition_limit)
    : triangular_(shifts.size() == 1), limit_(condition_limit) {
  if (triangular_) {
    factor(std::move(gram), shifts[0]);
  } else {
    reduce(std::move(gram), shifts);
  }
}

GramInverse::GramInverse(ConstView factor, double shift)
    : triangular_(true),
      limit_(0),
      factor_(factor),
      shifts_{shift},
      chains_{Chain::identity(factor.rows)} {}

void GramInverse::factor(Matrix gram, double shift) {
  // Cholesky is blind to the scale of rows and columns, so the condition number ignores it too.
  Vector scales(gram.rows);
  for (Index i = 0; i < gram.rows; ++i) {
    gram(i, i) += shift;
    if (gram(i, i) < 1e-250) return;
    scales[i] = std::sqrt(gram(i, i));
  }
  const double magnitude = scaled_frobenius_norm(gram);
  if (!cholesky(gram)) return;
  const double condition = magnitude * scaled_inverse_norm(gram, scales);
  if (!(condition <= limit_)) return;
  conditions_.push_back(condition);
  shifts_.push_back(shift);
  chains_.push_back(Chain::identity(gram.rows));
  factor_ = own_factor_ = std::move(gram);
}

void GramInverse::reduce(Matrix gram, const Vector& shifts) {
  const Index size = gram.rows;
  const Tridiagonal reduced = tridiagonalize(std::move(gram));
  const double smallest = std::max(eigenvalue(reduced.diagonals, 0), 0.0);
  const double largest = eigenvalue(reduced.diagonals, size - 1);
  for (const double shift : shifts) {
    const double condition = size == 0 ? 1 : (largest + shift) / (smallest + shift);
    if (!(condition <= limit_) && shifts_.empty()) continue;
    conditions_.push_back(condition);
    shifts_.push_back(shift);
    chains_.push_back(Chain::of_tridiagonal(reduced.diagonals, shift));
  }
  if (!shifts_.empty()) factor_ = own_factor_ = reduced.basis();
}

void GramInverse::tighten(double condition_limit) {
  while (condition() > condition_limit) {
    conditions_.erase(conditions_.begin());
    shifts_.erase(shifts_.begin());
    chains_.erase(chains_.begin());
  }
  if (shifts_.empty()) factor_ = own_factor_ = Matrix();
}

void GramInverse::solve(MatrixView b) const {
  if (triangular_) return solve_factored(factor_, b);
  const Matrix rotated = product(Form::kAtB, factor_, b);
  solve_each(chains_, rotated);
  copy(product(Form::kAB, factor_, rotated), b);
}

Matrix GramInverse::basis() const {
  return triangular_ ? inverse_transpose(factor_) : Matrix::copy_of(factor_);
}

Traces GramInverse::traces(Index step) const {
  return triangular_ ? traces_from_root(basis()) : chains_[step].traces();
}

}  // namespace interpolearn
