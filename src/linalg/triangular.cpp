#include "linalg/triangular.h"

#include <cmath>
#include <limits>

#include "linalg/products.h"
#include "support/parallel.h"
#include "support/random.h"

namespace interpolearn {
namespace {

// Factors are halved down to this size, so that nearly all the work is in products.
constexpr Index kLeaf = 32;
constexpr Index kThinLeaf = 256;
constexpr Index kSidesPerTask = 192;

Index first_half(Index size) { return ceil_div(size / 2, 8) * 8; }

void substitute(Solve kind, ConstView lower, double* x) {
  const Index size = lower.rows;
  if (kind == Solve::kLeft) {
    for (Index j = 0; j < size; ++j) {
      x[j] /= lower(j, j);
      axpy(-x[j], &lower(j, j) + 1, x + j + 1, size - j - 1);
    }
  } else {
    for (Index j = size - 1; j >= 0; --j) {
      x[j] = (x[j] - dot(&lower(j, j) + 1, x + j + 1, size - j - 1)) / lower(j, j);
    }
  }
}

void solve_by_halves(Solve kind, ConstView lower, MatrixView b) {
  if (kind != Solve::kRightTransposed && b.cols <= 2 && lower.rows <= kThinLeaf) {
    for (Index j = 0; j < b.cols; ++j) substitute(kind, lower, b.col(j));
    return;
  }
  if (lower.rows <= kLeaf) return kernels().solve(kind, lower, b);
  const Index half = first_half(lower.rows);
  const Index rest = lower.rows - half;
  const ConstView head = lower.block(0, 0, half, half);
  const ConstView link = lower.block(half, 0, rest, half);
  const ConstView tail = lower.corner(half, half);
  if (kind == Solve::kLeft) {
    solve_by_halves(kind, head, b.row_range(0, half));
    add_product(Form::kAB, -1, link, b.row_range(0, half), b.row_range(half, rest));
    solve_by_halves(kind, tail, b.row_range(half, rest));
  } else if (kind == Solve::kLeftTransposed) {
    solve_by_halves(kind, tail, b.row_range(half, rest));
    add_product(Form::kAtB, -1, link, b.row_range(half, rest), b.row_range(0, half));
    solve_by_halves(kind, head, b.row_range(0, half));
  } else {
    solve_by_halves(kind, head, b.col_range(0, half));
    add_product(Form::kABt, -1, b.col_range(0, half), link, b.col_range(half, rest));
    solve_by_halves(kind, tail, b.col_range(half, rest));
  }
}

}  // namespace

void solve(Solve kind, ConstView lower, MatrixView b) {
  if (lower.rows == 0) return;
  if (kind == Solve::kRightTransposed) {
    // An even number of tasks, so that the commonest thread counts are all kept busy.
    const Index tasks = b.rows <= kSidesPerTask / 2 ? 1 : 2 * ceil_div(b.rows, 3 * kSidesPerTask);
    parallel_ranges(b.rows, 24 * ceil_div(b.rows, 24 * tasks), [&](Index first, Index count) {
      solve_by_halves(kind, lower, b.row_range(first, count));
    });
  } else {
    parallel_ranges(b.cols, kSidesPerTask, [&](Index first, Index count) {
      solve_by_halves(kind, lower, b.col_range(first, count));
    });
  }
}

void solve_factored(ConstView lower, MatrixView b) {
  solve(Solve::kLeft, lower, b);
  solve(Solve::kLeftTransposed, lower, b);
}

bool cholesky(MatrixView a) {
  if (a.rows <= kLeaf) return a.rows == 0 || kernels().cholesky(a);
  const Index half = first_half(a.rows);
  const MatrixView head = a.block(0, 0, half, half);
  const MatrixView link = a.block(half, 0, a.rows - half, half);
  if (!cholesky(head)) return false;
  solve(Solve::kRightTransposed, head, link);
  add_lower_product(Form::kABt, -1, link, link, a.corner(half, half));
  return cholesky(a.corner(half, half));
}

Matrix inverse_transpose(ConstView lower) {
  Matrix result = Matrix::identity(lower.rows);
  parallel_ranges(lower.rows, kSidesPerTask / 2, [&](Index first, Index count) {
    solve(Solve::kRightTransposed, lower.corner(first, first),
          result.block(first, first, count, lower.rows - first));
  });
  return result;
}

double scaled_inverse_norm(ConstView lower, const Vector& scales) {
  const Index size = lower.rows;
  if (size == 0) return 0;
  // Power iteration, from a fixed start that no structure in the data can be orthogonal to.
  Vector x(size);
  Stream(Key(0)).fill_normal(x.data(), size);
  double growth = norm(x.data(), size);
  for (int iteration = 0; iteration < 2; ++iteration) {
    for (Index i = 0; i < size; ++i) x[i] *= scales[i] / growth;
    solve_factored(lower, {x.data(), size});
    for (Index i = 0; i < size; ++i) x[i] *= scales[i];
    growth = norm(x.data(), size);
  }
  return std::isfinite(growth) && growth > 0 ? growth : std::numeric_limits<double>::infinity();
}

}  // namespace interpolearn
