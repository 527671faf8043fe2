#include "linear/nested_fits.h"

#include <algorithm>
#include <cmath>

#include "linalg/products.h"
#include "linalg/qr.h"
#include "linalg/reflectors.h"
#include "linalg/triangular.h"
#include "support/job.h"

namespace interpolearn {
namespace {

constexpr Index kAbsorbed = 48;  // at a time, so that they stay in cache

// With no pivoting to fall back on, the smallest singular value must be far above the noise.
bool clear_of_noise(ConstView lower, const Vector& noise) {
  check_cancelled();
  return std::sqrt(scaled_inverse_norm(lower, noise)) < 1e-5;
}

// Rows mix all of the first `cols` columns, so each is as noisy as the worst of those.
Vector row_noise(const Design& design, Index cols, Index rows) {
  Vector noise(rows, *std::max_element(design.noise.begin(), design.noise.begin() + cols));
  return noise;
}

Index count_up_to(const Indices& sizes, Index limit) {
  return std::upper_bound(sizes.begin(), sizes.end(), limit) - sizes.begin();
}

void fit_few_columns(const Design& design, ConstView y, const Indices& sizes, double shift,
                     const FitSink& sink) {
  const ConstView z = design.z;
  const Index count = count_up_to(sizes, z.rows);
  if (count == 0) return;
  // Ridge is least squares with sqrt(shift) I below the design.
  const Index cols = sizes[count - 1];
  Matrix stacked = Matrix::zeros(z.rows + (shift > 0 ? cols : 0), cols);
  copy(z.col_range(0, cols), stacked.row_range(0, z.rows));
  for (Index i = z.rows; i < stacked.rows; ++i) stacked(i, i - z.rows) = std::sqrt(shift);
  const Matrix targets = Matrix::zeros(stacked.rows, y.cols);
  copy(y, targets.row_range(0, z.rows));
  const Qr factors = qr(std::move(stacked));
  apply_q_transposed(factors.reflectors, targets);
  for (Index i = 0; i < count; ++i) {
    const ConstView lower = factors.lower.block(0, 0, sizes[i], sizes[i]);
    if (!clear_of_noise(lower, design.noise)) return;
    const Matrix b = Matrix::copy_of(targets.row_range(0, sizes[i]));
    solve(Solve::kLeftTransposed, lower, b);
    sink(i, b);
  }
}

// b = Z'(LL')^-1 y, refined until it fits. False if it will not.
bool solve_seminormal(ConstView z, ConstView lower, ConstView y, double shift, MatrixView b) {
  const Matrix target = Matrix::copy_of(y);  // y - shift * (dual solution so far)
  const Matrix defect = Matrix::copy_of(y);
  for (int round = 0; round < 4; ++round) {
    solve_factored(lower, defect);
    add_product(Form::kAtB, 1, z, defect, b);
    add(-shift, defect, target);
    copy(target, defect);
    add_product(Form::kAB, -1, z, b, defect);
    if (sum_of_squares(defect) <= 1e-20 * sum_of_squares(y)) return true;
  }
  return false;
}

void fit_many_columns(const Design& design, ConstView y, const Indices& sizes, double shift,
                      const FitSink& sink) {
  const ConstView z = design.z;
  if (sizes.back() <= z.rows) return;
  const Matrix lower = Matrix::zeros(z.rows, z.rows);
  for (Index i = 0; i < z.rows; ++i) lower(i, i) = std::sqrt(shift);
  Index done = 0;
  for (Index i = count_up_to(sizes, z.rows); i < length(sizes); ++i) {
    while (done < sizes[i]) {
      const Index count = std::min(kAbsorbed, sizes[i] - done);
      absorb_columns(lower, Matrix::copy_of(z.col_range(done, count)));
      done += count;
    }
    if (!clear_of_noise(lower, row_noise(design, done, z.rows))) continue;
    const Matrix b = Matrix::zeros(done, y.cols);
    if (solve_seminormal(z.col_range(0, done), lower, y, shift, b)) sink(i, b);
  }
}

void fit_few_rows(const Design& design, ConstView y, const Indices& sizes, const FitSink& sink) {
  const ConstView z = design.z;
  const Index count = count_up_to(sizes, z.cols - 1);
  if (count == 0) return;
  const Qr factors = qr(Matrix::transpose_of(z.row_range(0, sizes[count - 1])));
  const Vector noise = row_noise(design, z.cols, sizes[count - 1]);
  for (Index i = 0; i < count; ++i) {
    const ConstView lower = factors.lower.block(0, 0, sizes[i], sizes[i]);
    if (!clear_of_noise(lower, noise)) return;
    const Matrix coordinates = Matrix::copy_of(y.row_range(0, sizes[i]));
    solve(Solve::kLeft, lower, coordinates);
    sink(i, q_times(factors.reflectors.col_range(0, sizes[i]), coordinates));
  }
}

void fit_many_rows(const Design& design, ConstView y, const Indices& sizes, const FitSink& sink) {
  const ConstView z = design.z;
  if (sizes.back() < z.cols) return;
  const Matrix factor = Matrix::zeros(z.cols + y.cols, z.cols);
  const ConstView lower = factor.row_range(0, z.cols);
  Index done = 0;
  for (Index i = count_up_to(sizes, z.cols - 1); i < length(sizes); ++i) {
    while (done < sizes[i]) {
      const Matrix extra(factor.rows, std::min(kAbsorbed, sizes[i] - done));
      transpose(z.row_range(done, extra.cols), extra.row_range(0, z.cols));
      transpose(y.row_range(done, extra.cols), extra.row_range(z.cols, y.cols));
      absorb_columns(factor, extra);
      done += extra.cols;
    }
    if (!clear_of_noise(lower, design.noise)) continue;
    const Matrix b = Matrix::transpose_of(factor.row_range(z.cols, y.cols));
    solve(Solve::kLeftTransposed, lower, b);
    sink(i, b);
  }
}

}  // namespace

void fit_nested_columns(const Design& design, ConstView y, const Indices& sizes, double shift,
                        const FitSink& sink) {
  fit_few_columns(design, y, sizes, shift, sink);
  fit_many_columns(design, y, sizes, shift, sink);
}

void fit_nested_rows(const Design& design, ConstView y, const Indices& sizes, const FitSink& sink) {
  fit_few_rows(design, y, sizes, sink);
  fit_many_rows(design, y, sizes, sink);
}

}  // namespace interpolearn
