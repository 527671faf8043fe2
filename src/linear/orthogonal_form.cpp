#include "linear/orthogonal_form.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/products.h"
#include "linalg/reflectors.h"
#include "linalg/triangular.h"
#include "support/memory.h"

namespace interpolearn {
namespace {

// A triangle this far above the noise has full rank, and needs no pivoting to show it.
constexpr double kClearOfNoise = 1e-2;

void scale_rows(MatrixView a, const Vector& divisors) {
  for (Index j = 0; j < a.cols; ++j) {
    for (Index i = 0; i < a.rows; ++i) a(i, j) /= divisors[i];
  }
}

Matrix unscaled_rows(ConstView coordinates, const Vector& noise) {
  Matrix rows = Matrix::transpose_of(coordinates);
  for (Index j = 0; j < rows.cols; ++j) kernels().scale_each(noise.data(), rows.col(j), rows.rows);
  return rows;
}

// Columns whose noise differs by less than this can all be judged by the noisiest.
constexpr double kSimilarNoise = 100;

// Below this ratio of sizes, rounding cannot move the least norm: the effect is its square.
constexpr double kSimilarSize = 100;

// Noise over the smallest singular value.
double range_error_of(ConstView lower, double noise) {
  return std::sqrt(scaled_inverse_norm(lower, Vector(lower.rows, noise)));
}

}  // namespace

OrthogonalForm::OrthogonalForm(const Design& design)
    : order_(sequence(design.z.cols)), tall_(design.z.rows > design.z.cols) {
  const double side = real(std::min(design.z.rows, design.z.cols));
  require_doubles((tall_ ? 3 : 5) * real(design.z.rows) * real(design.z.cols) + 6 * side * side,
                  "These predictors are collinear: a larger `lambda` needs less.");
  std::stable_sort(order_.begin(), order_.end(),
                   [&](Index a, Index b) { return design.norms[a] > design.norms[b]; });
  Vector noise;
  for (const Index j : order_) noise.push_back(design.noise[j]);
  if (tall_) {
    decompose_tall(design.z, noise);
  } else {
    decompose_wide(design.z, noise);
  }
  if (rank() > 0 && rank() < design.z.cols &&
      design.norms[order_.front()] > kSimilarSize * design.norms[order_.back()]) {
    grade(design.z, noise);
  }
}

void OrthogonalForm::decompose_tall(ConstView z, const Vector& noise) {
  Qr plain = qr(gather(z, sequence(z.rows), order_));
  left_reflectors_ = std::move(plain.reflectors);
  lower_ = std::move(plain.lower);
  range_error_ = std::sqrt(scaled_inverse_norm(lower_, noise));
  if (range_error_ < kClearOfNoise) return;

  const Matrix scaled = Matrix::copy_of(lower_);
  scale_rows(scaled, noise);
  RankRevealingQr pivoted = rank_revealing_qr(Matrix::transpose_of(scaled), 1);
  if (pivoted.basis.cols == z.cols) return;
  range_error_ = range_error_of(qr(Matrix::transpose_of(pivoted.coordinates)).lower, 1);
  truncate(std::move(pivoted.basis));
  take_row_space(qr(unscaled_rows(pivoted.coordinates, noise)));
}

void OrthogonalForm::decompose_wide(ConstView z, const Vector& noise) {
  const auto sorted_rows = [&] {
    return gather(Matrix::transpose_of(z), order_, sequence(z.rows));
  };
  take_row_space(qr(sorted_rows()));
  if (z.rows == 0) return;
  const auto [least, most] = std::minmax_element(noise.begin(), noise.end());
  range_error_ = range_error_of(lower_, *most);
  if (range_error_ < kClearOfNoise) return;

  if (*most <= kSimilarNoise * *least) {
    RankRevealingQr pivoted = rank_revealing_qr(Matrix::copy_of(lower_), *most);
    if (pivoted.basis.cols == z.rows) return;
    truncate(std::move(pivoted.basis));
    take_row_space(qr(Matrix::transpose_of(pivoted.coordinates)));
    range_error_ = range_error_of(lower_, *most);
    return;
  }
  // The range does not depend on the scale of the columns, so find it with them scaled.
  Matrix scaled = sorted_rows();
  scale_rows(scaled, noise);
  RankRevealingQr pivoted = rank_revealing_qr(qr(std::move(scaled)).lower, 1);
  range_error_ = range_error_of(qr(Matrix::transpose_of(pivoted.coordinates)).lower, 1);
  if (pivoted.basis.cols == z.rows) return;
  truncate(std::move(pivoted.basis));
  right_reflectors_.clear();
  take_row_space(qr(product(Form::kAB, sorted_rows(), left_basis_)));
}

// If large columns depend on each other, what rounding leaves of their difference can rival the
// small columns, and the least norm would use it. So U is turned until that is exactly zero.
void OrthogonalForm::grade(ConstView z, const Vector& noise) {
  const auto scaled_coordinates = [&](Index count) {
    const Indices columns(order_.begin(), order_.begin() + count);
    Matrix rows = Matrix::transpose_of(u_transposed_times(gather(z, sequence(z.rows), columns)));
    scale_rows(rows, noise);
    return Matrix::transpose_of(rows);
  };
  if (!tall_ && range_error_of(qr(scaled_coordinates(rank())).lower, 1) < kClearOfNoise) return;
  RankRevealingQr graded = rank_revealing_qr(scaled_coordinates(z.cols), 1, noise);
  truncate(truncated_ ? product(Form::kAB, left_basis_, graded.basis) : std::move(graded.basis));

  // With the pivots first, no reflection mixes the other columns with smaller ones.
  Indices sorted = graded.pivots;
  const Indices others = complement(sorted, z.cols);
  sorted.insert(sorted.end(), others.begin(), others.end());
  const Matrix rows = unscaled_rows(graded.coordinates, noise);
  right_reflectors_.clear();
  take_row_space(qr(gather(rows, sorted, sequence(rows.cols))));
  for (Index& place : sorted) place = order_[place];
  order_ = std::move(sorted);
}

void OrthogonalForm::truncate(Matrix basis) {
  left_basis_ = std::move(basis);
  truncated_ = true;
}

void OrthogonalForm::take_row_space(Qr of_transposed) {
  right_reflectors_.push_back(std::move(of_transposed.reflectors));
  lower_ = std::move(of_transposed.lower);
}

Matrix OrthogonalForm::u_times(ConstView b) const {
  Matrix result = truncated_ ? product(Form::kAB, left_basis_, b) : Matrix::copy_of(b);
  return tall_ ? q_times(left_reflectors_, result) : std::move(result);
}

Matrix OrthogonalForm::u_transposed_times(ConstView b) const {
  Matrix result = tall_ ? coordinates_in_q(left_reflectors_, b) : Matrix::copy_of(b);
  return truncated_ ? product(Form::kAtB, left_basis_, result) : std::move(result);
}

Matrix OrthogonalForm::v_times(ConstView b) const {
  Matrix sorted = Matrix::copy_of(b);
  for (auto q = right_reflectors_.rbegin(); q != right_reflectors_.rend(); ++q) {
    sorted = q_times(*q, sorted);
  }
  Indices place(order_.size());
  for (Index i = 0; i < length(order_); ++i) place[order_[i]] = i;
  return gather(sorted, place, sequence(b.cols));
}

Matrix OrthogonalForm::v_transposed_times(ConstView b) const {
  Matrix sorted = gather(b, order_, sequence(b.cols));
  for (const Matrix& q : right_reflectors_) sorted = coordinates_in_q(q, sorted);
  return sorted;
}

Matrix OrthogonalForm::t() const {
  return t_is_lower() ? Matrix::copy_of(lower_) : Matrix::transpose_of(lower_);
}

Matrix OrthogonalForm::t_inverse_transposed() const {
  Matrix inverse = inverse_transpose(lower_);
  return t_is_lower() ? std::move(inverse) : Matrix::transpose_of(inverse);
}

void OrthogonalForm::solve_t(MatrixView b) const {
  solve(t_is_lower() ? Solve::kLeft : Solve::kLeftTransposed, lower_, b);
}

void OrthogonalForm::solve_t_transposed(MatrixView b) const {
  solve(t_is_lower() ? Solve::kLeftTransposed : Solve::kLeft, lower_, b);
}

}  // namespace interpolearn
