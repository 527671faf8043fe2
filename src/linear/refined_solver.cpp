#include "linear/refined_solver.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "linalg/products.h"
#include "linalg/triangular.h"
#include "support/memory.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

// The lower triangle. Sums in single precision are short, and are added up in double.
Matrix rough_gram(ConstView z) {
  constexpr Index kTerms = 1024, kSide = 528;
  const auto padded = [](Index rows) { return ceil_div(rows, 16) * 16; };
  Matrix total = Matrix::zeros(z.rows, z.rows);
  const Buffer<float> memory(padded(z.rows) * kTerms);
  std::vector<std::pair<Index, Index>> tiles;
  for (Index below = (z.rows - 1) / kSide * kSide; below >= 0; below -= kSide) {
    for (Index j = 0; j + below < z.rows; j += kSide) tiles.emplace_back(j + below, j);
  }
  for (Index first = 0; first < z.cols; first += kTerms) {
    const View<float> block(&memory[0], padded(z.rows), std::min(kTerms, z.cols - first));
    parallel_each(block.cols, z.rows, [&](Index j) {
      kernels().round_to_single(z.col(first + j), block.col(j), z.rows);
      std::fill(block.col(j) + z.rows, block.col(j + 1), 0.0F);
    });
    parallel_for(length(tiles), [&](Index t) {
      const auto [i, j] = tiles[t];
      const Index height = std::min(kSide, z.rows - i), width = std::min(kSide, z.rows - j);
      kernels().multiply_single(block.row_range(i, padded(height)),
                                block.row_range(j, padded(width)),
                                total.block(i, j, height, width));
    });
  }
  return total;
}

}  // namespace

std::optional<Matrix> solve_by_refinement(ConstView z, ConstView y, double shift) {
  const Matrix factor = rough_gram(z);
  for (Index i = 0; i < z.rows; ++i) factor(i, i) += shift;
  if (!cholesky(factor)) return std::nullopt;
  const Matrix duals = Matrix::zeros(y.rows, y.cols), residuals = Matrix::copy_of(y);
  Matrix coefficients = Matrix::zeros(z.cols, y.cols);
  double before = 1;
  for (;;) {
    solve_factored(factor, residuals);
    add(1, residuals, duals);
    add_product(Form::kAtB, 1, z, residuals, coefficients);
    copy(y, residuals);
    add_product(Form::kAB, -1, z, coefficients, residuals);
    add(-shift, duals, residuals);
    double worst = 0;
    for (Index k = 0; k < y.cols; ++k) {
      const double left = norm(residuals.col(k), y.rows);
      const double share = left == 0 ? 0 : left / norm(y.col(k), y.rows);
      if (!(share <= before / 4)) return std::nullopt;
      worst = std::max(worst, share);
    }
    if (worst <= 1e-12) return coefficients;
    before = worst;
  }
}

}  // namespace interpolearn
