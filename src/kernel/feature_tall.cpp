#include <algorithm>
#include <utility>

#include "kernel/feature_fit.h"
#include "linalg/products.h"
#include "linalg/qr.h"
#include "linear/gram_inverse.h"
#include "linear/ridge_solver.h"
#include "support/memory.h"

namespace interpolearn {
namespace {

constexpr Index kStreamedRows = 8192;

}  // namespace

bool fit_by_normal_equations(FeatureFit& fit, Index place) {
  const Index count = fit.width(place), side = count + fit.y.cols;
  require_doubles(3 * real(side) * real(side + kStreamedRows), "Use a smaller `width`.");
  const Matrix total = Matrix::zeros(side, side), sums = Matrix::zeros(side, 1);
  const Vector ones(kStreamedRows, 1.0);
  const Matrix room(kStreamedRows, side);
  Vector centre(side);  // the means of the first block, so that little is left to cancel
  for (Index first = 0; first < fit.x.rows; first += kStreamedRows) {
    const MatrixView block = room.row_range(0, std::min(kStreamedRows, fit.x.rows - first));
    const Matrix features = fit.map.features(fit.x.row_range(first, block.rows), 0, count);
    for (Index j = 0; j < side && first == 0 && fit.settings.intercept; ++j)
      centre[j] = dot(j < count ? features.col(j) : fit.y.col(j - count), ones.data(), block.rows) /
                  real(block.rows);
    subtract_centre(features, centre.data(), block.col_range(0, count));
    subtract_centre(fit.y.row_range(first, block.rows), &centre[count], block.corner(0, count));
    add_lower_product(Form::kAtB, 1, block, block, total);
    if (fit.settings.intercept) add_product(Form::kAtB, 1, block, {ones.data(), block.rows}, sums);
  }
  add_lower_product(Form::kABt, -1 / real(fit.x.rows), sums, sums, total);
  const GramInverse inverse(Matrix::copy_of(total.block(0, 0, count, count)), fit.shifts(place),
                            kEightDigits);
  if (inverse.shifts().size() < fit.settings.lambdas.size()) return false;
  const Matrix solution = repeat(Matrix::transpose_of(total.block(count, 0, fit.y.cols, count)),
                                 length(fit.settings.lambdas));
  inverse.solve(solution);
  copy(solution, fit.coefficients(place).row_range(0, count));
  for (Index j = 0; j < count; ++j) fit.means[j] = centre[j] + sums(j, 0) / real(fit.x.rows);
  return true;
}

Matrix triangular_factor(FeatureFit& fit, Index width) {
  const Index ones = fit.settings.intercept ? 1 : 0;
  const Index side = ones + width + fit.y.cols;
  const Index block = std::max(4 * side, kStreamedRows);
  require_doubles(2 * real(side) * real(side + block), "Use a smaller `width`.");
  Matrix lower = Matrix::zeros(side, side);
  for (Index first = 0; first < fit.x.rows; first += block) {
    const Index rows = std::min(block, fit.x.rows - first);
    Matrix stacked(side + rows, side);
    transpose(lower, stacked.row_range(0, side));
    fill(stacked.block(side, 0, rows, ones), 1);
    copy(fit.map.features(fit.x.row_range(first, rows), 0, width),
         stacked.block(side, ones, rows, width));
    copy(fit.y.row_range(first, rows), stacked.corner(side, ones + width));
    lower = qr(std::move(stacked)).lower;
  }
  for (Index j = 0; j < width * ones; ++j) fit.means[j] = lower(1 + j, 0) / lower(0, 0);
  return Matrix::transpose_of(lower.corner(ones, ones));
}

}  // namespace interpolearn
