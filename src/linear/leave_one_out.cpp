#include "linear/leave_one_out.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "linalg/products.h"
#include "linear/ridge_solver.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

constexpr Index kRowsInCache = 64;

// Sums over rows. The "limit" ones leave out the weight, for when N is 0 throughout.
enum Sum : Index { kTrain, kLeaveOneOut, kDiagonal, kLimitTrain, kLimitDiagonal, kSums };

// Adds rows [first, first + count) to the sums of each step. False if they cannot be trusted.
bool add_rows(const ResidualMaker& maker, ConstView solved, Index first, Index count,
              MatrixView sums, MatrixView residuals) {
  const Matrix rows = Matrix::copy_of(maker.rows.row_range(first, count));
  const Matrix varying = product(Form::kAB, rows, solved);
  const Index outputs = maker.coordinates.cols;
  Vector forms(count);
  for (Index s = 0; s < length(maker.chains); ++s) {
    maker.chains[s].quadratic_forms(rows, forms.data());
    for (Index i = 0; i < count; ++i) {
      const double base = maker.base_diagonal[first + i];
      const double diagonal = base + maker.weights[s] * forms[i];
      if (diagonal < maker.smallest_trusted) return false;
      sums(kDiagonal, s) += diagonal;
      sums(kLimitDiagonal, s) += forms[i];
      for (Index k = 0; k < outputs; ++k) {
        const double part = varying(i, s * outputs + k);
        const double residual = maker.base_residuals(first + i, k) + maker.weights[s] * part;
        const double left_out = base == 0 ? part / forms[i] : residual / diagonal;
        sums(kTrain, s) += residual * residual;
        sums(kLimitTrain, s) += part * part;
        sums(kLeaveOneOut, s) += left_out * left_out;
        if (s == 0 && residuals.cols > 0) residuals(first + i, k) = left_out;
      }
    }
  }
  return true;
}

}  // namespace

ResidualMaker dual_residual_maker(const Contrasts& contrasts, Matrix basis,
                                  const std::vector<Chain>& chains, const Vector& shifts,
                                  ConstView y) {
  ResidualMaker maker;
  maker.coordinates = product(Form::kAtB, basis, y);
  maker.rows = contrasts.expand(std::move(basis));
  maker.chains = chains;
  maker.weights = shifts;
  maker.base_diagonal.assign(contrasts.rows(), 0);
  maker.base_residuals = Matrix::zeros(contrasts.rows(), y.cols);
  return maker;
}

std::optional<std::vector<Assessment>> assess(const ResidualMaker& maker, MatrixView residuals) {
  const Index n = maker.rows.rows;
  const Index steps = length(maker.chains);
  const Matrix solved = repeat(maker.coordinates, steps);
  solve_each(maker.chains, solved);

  const Index task_rows = kRowsInCache * ceil_div(n, 256 * kRowsInCache);
  const Matrix parts = Matrix::zeros(kSums, steps * ceil_div(n, task_rows));
  std::atomic<bool> trusted{true};
  parallel_ranges(n, task_rows, [&](Index first, Index count) {
    const MatrixView sums = parts.col_range(first / task_rows * steps, steps);
    for (Index i = first; i < first + count && trusted; i += kRowsInCache) {
      const Index rows = std::min(kRowsInCache, first + count - i);
      if (!add_rows(maker, solved, i, rows, sums, residuals)) trusted = false;
    }
  });
  if (!trusted) return std::nullopt;
  for (Index j = steps; j < parts.cols; ++j) axpy(1, parts.col(j), parts.col(j % steps), kSums);

  const bool limit = *std::max_element(maker.base_diagonal.begin(), maker.base_diagonal.end()) == 0;
  std::vector<Assessment> path;
  for (Index s = 0; s < steps; ++s) {
    const double* sums = parts.col(s);
    const double diagonal = sums[limit ? kLimitDiagonal : kDiagonal];
    const double gcv = real(n) * sums[limit ? kLimitTrain : kTrain] / diagonal / diagonal;
    path.push_back(
        {sums[kTrain] / real(n), sums[kLeaveOneOut] / real(n), gcv, real(n) - sums[kDiagonal]});
  }
  return path;
}

}  // namespace interpolearn
