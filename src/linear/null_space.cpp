#include "linear/null_space.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/pivoted_cholesky.h"
#include "linalg/products.h"
#include "linalg/qr.h"
#include "linalg/reflectors.h"
#include "linalg/triangular.h"

namespace interpolearn {
namespace {

// The Gram matrix is A'A, where A is Z or its transpose.
Matrix times_a(const Design& design, ConstView v) {
  return product(design.is_wide() ? Form::kAtB : Form::kAB, design.z, v);
}

// For each column of A that is not a pivot, its difference from a combination of the pivots.
Matrix dependencies(const Design& design, const PivotedCholesky& root, const Vector& scales) {
  const Index size = length(scales), rank = length(root.pivots);
  const Indices others = complement(root.pivots, size);
  const Matrix triangle = gather(root.factor, root.pivots, sequence(rank));
  Matrix v = Matrix::zeros(size, length(others));
  for (Index k = 0; k < v.cols; ++k) v(others[k], k) = 1 / scales[others[k]];
  const auto subtract = [&](MatrixView step) {
    solve(Solve::kLeftTransposed, triangle, step);
    for (Index k = 0; k < v.cols; ++k) {
      for (Index i = 0; i < rank; ++i) v(root.pivots[i], k) -= step(i, k) / scales[root.pivots[i]];
    }
  };
  subtract(Matrix::transpose_of(gather(root.factor, others, sequence(rank))));

  // The Gram matrix has half the digits, so one step on Z itself restores the others.
  const Matrix image =
      product(design.is_wide() ? Form::kAB : Form::kAtB, design.z, times_a(design, v));
  const Matrix defect = gather(image, root.pivots, sequence(v.cols));
  for (Index k = 0; k < v.cols; ++k) {
    for (Index i = 0; i < rank; ++i) defect(i, k) /= scales[root.pivots[i]];
  }
  solve(Solve::kLeft, triangle, defect);
  subtract(defect);
  return v;
}

// Clears the entries that are rounding. False if the columns that are left differ so much in size
// that the least norm would hang on it.
bool keep_like_columns(MatrixView v, const Vector& scales) {
  double least = HUGE_VAL, most = 0;
  for (Index k = 0; k < v.cols; ++k) {
    for (Index j = 0; j < v.rows; ++j) {
      if (std::abs(v(j, k)) * scales[j] < 1e-14) v(j, k) = 0;
      if (v(j, k) == 0) continue;
      least = std::min(least, scales[j]);
      most = std::max(most, scales[j]);
    }
  }
  return most <= 1e3 * least;
}

// Each column of Z is judged by its own noise.
bool is_null(const Design& design, ConstView v) {
  const Matrix images = times_a(design, v);
  for (Index k = 0; k < v.cols; ++k) {
    if (design.is_wide()) {
      const double size = norm(v.col(k), v.rows);
      for (Index j = 0; j < images.rows; ++j) {
        if (!(std::abs(images(j, k)) <= size * design.noise[j])) return false;
      }
      continue;
    }
    double allowed = 0;
    for (Index j = 0; j < v.rows; ++j)
      allowed = std::max(allowed, std::abs(v(j, k)) * design.noise[j]);
    if (!(norm(images.col(k), images.rows) <= allowed)) return false;
  }
  return true;
}

}  // namespace

Matrix extend_basis(ConstView v, Index count) {
  // Reflections mix the leading rows with all others, so the rows of zeros go last.
  Indices order = sequence(v.rows), place(v.rows);
  std::stable_partition(order.begin(), order.end(), [&](Index j) {
    for (Index k = 0; k < v.cols; ++k) {
      if (v(j, k) != 0) return true;
    }
    return false;
  });
  for (Index j = 0; j < v.rows; ++j) place[order[j]] = j;
  const Matrix basis = form_q(qr(gather(v, order, sequence(v.cols))).reflectors, count);
  return gather(basis, place, sequence(count));
}

std::optional<Matrix> deflate(const Design& design, MatrixView gram) {
  const Index size = gram.rows;
  // A row of Z may be all rounding, so rows share one scale.
  const double typical = norm(design.norms.data(), design.z.cols) / std::sqrt(real(size));
  const Vector scales = design.is_wide() ? Vector(size, typical) : design.norms;
  Matrix scaled = Matrix::copy_of(gram);
  for (Index j = 0; j < size; ++j) {
    for (Index i = j; i < size; ++i) scaled(i, j) /= scales[i] * scales[j];
  }
  const PivotedCholesky root = pivoted_cholesky(std::move(scaled), 1e-10);
  if (length(root.pivots) == size || 2 * length(root.pivots) < size) return std::nullopt;
  Matrix v = dependencies(design, root, scales);
  if (!keep_like_columns(v, scales) || !is_null(design, v)) return std::nullopt;

  const Index count = v.cols;
  Matrix null = extend_basis(v, count);
  double weight = 0;
  for (Index k = 0; k < count; ++k) {
    for (Index j = 0; j < size; ++j) weight += std::pow(null(j, k) * scales[j], 2) / real(count);
  }
  add_lower_product(Form::kABt, weight, null, null, gram);
  return null;
}

}  // namespace interpolearn
