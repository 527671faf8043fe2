#include "linalg/reflectors.h"

#include <algorithm>
#include <cmath>

#include "linalg/products.h"
#include "linalg/triangular.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

constexpr Index kBlock = 64;
constexpr Index kColumnsPerTask = 128;

// With L the lower triangle of V'V and a unit diagonal, Q' = I - V L^-1 V' and Q = I - V L^-T V'.
void apply_block(ConstView v, bool transposed, MatrixView b) {
  if (b.cols < 4 || v.cols < 4) {
    for (Index k = 0; k < v.cols; ++k) {
      const Index j = transposed ? k : v.cols - 1 - k;
      reflect(&v(j, j), b.corner(j, 0));
    }
    return;
  }
  const Matrix overlap = gram(Form::kAtB, v);
  for (Index j = 0; j < v.cols; ++j) overlap(j, j) = 1;
  parallel_ranges(b.cols, kColumnsPerTask, [&](Index first, Index count) {
    const MatrixView part = b.col_range(first, count);
    const Matrix weights = product(Form::kAtB, v, part);
    solve(transposed ? Solve::kLeft : Solve::kLeftTransposed, overlap, weights);
    add_product(Form::kAB, -1, v, weights, part);
  });
}

ConstView block_at(ConstView reflectors, Index first) {
  return reflectors.corner(first, first).col_range(0, std::min(kBlock, reflectors.cols - first));
}

Index last_block(ConstView reflectors) { return (ceil_div(reflectors.cols, kBlock) - 1) * kBlock; }

}  // namespace

double make_reflector(double* x, Index size) {
  const double magnitude = norm(x, size);
  if (magnitude < 1e-300) {
    std::fill_n(x, size, 0.0);
    return 0;
  }
  const double beta = -std::copysign(magnitude, x[0]);
  const double scale = 1 / (magnitude * std::sqrt(1 + std::abs(x[0]) / magnitude));
  x[0] -= beta;
  for (Index i = 0; i < size; ++i) x[i] *= scale;
  return beta;
}

void reflect(const double* v, MatrixView b) {
  check_cancelled();
  parallel_each(b.cols, b.rows,
                [&](Index j) { axpy(-dot(v, b.col(j), b.rows), v, b.col(j), b.rows); });
}

void apply_q(ConstView reflectors, MatrixView b) {
  for (Index j = last_block(reflectors); j >= 0; j -= kBlock) {
    apply_block(block_at(reflectors, j), false, b.corner(j, 0));
  }
}

void apply_q_transposed(ConstView reflectors, MatrixView b) {
  for (Index j = 0; j < reflectors.cols; j += kBlock) {
    apply_block(block_at(reflectors, j), true, b.corner(j, 0));
  }
}

Matrix q_times(ConstView reflectors, ConstView b) {
  Matrix result = Matrix::zeros(reflectors.rows, b.cols);
  copy(b, result.row_range(0, b.rows));
  apply_q(reflectors, result);
  return result;
}

Matrix coordinates_in_q(ConstView reflectors, ConstView b) {
  const Matrix rotated = Matrix::copy_of(b);
  apply_q_transposed(reflectors, rotated);
  return Matrix::copy_of(rotated.row_range(0, reflectors.cols));
}

Matrix form_q(ConstView reflectors, Index cols) {
  Matrix q = Matrix::zeros(reflectors.rows, cols);
  for (Index j = 0; j < cols; ++j) q(j, j) = 1;
  // Columns left of a block are still unit vectors that it does not touch.
  for (Index j = last_block(reflectors); j >= 0; j -= kBlock) {
    apply_block(block_at(reflectors, j), false, q.corner(j, j));
  }
  return q;
}

}  // namespace interpolearn
