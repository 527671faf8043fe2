#include "linear/row_space.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/products.h"
#include "linalg/spectrum.h"
#include "linalg/triangular.h"
#include "linear/gram_inverse.h"
#include "linear/linear_model.h"
#include "linear/null_space.h"
#include "linear/orthogonal_form.h"
#include "support/memory.h"

namespace interpolearn {
namespace {

// A basis from the Gram matrix is orthonormal to about its condition number times the rounding.
constexpr double kConditionLimit = 1e5;

void measure(RowSpace& space, Matrix gram, Index rows) {
  const Index size = gram.rows;
  if (size == 0) return;
  const Diagonals moments = tridiagonalize(std::move(gram)).diagonals;
  space.least = std::max(0.0, eigenvalue(moments, 0)) / real(rows);
  space.largest = eigenvalue(moments, size - 1) / real(rows);
}

bool is_invertible(ConstView gram) {
  return !GramInverse(Matrix::copy_of(gram), {0}, kEightDigits).shifts().empty();
}

// In the coordinates of Z. Where no rotation is needed, none mixes columns of different sizes.
Matrix explicit_basis(const Design& design, MatrixView gram, bool invertible) {
  const Index size = design.z.cols;
  if (size == 0 || design.z.rows == 0) return {size, 0};
  if (invertible) return Matrix::identity(size);
  if (!design.is_wide()) {
    if (auto null = deflate(design, gram); null && is_invertible(gram)) {
      return Matrix::copy_of(extend_basis(*null, size).corner(0, null->cols));
    }
  }
  const OrthogonalForm form(design);
  return form.rank() < size ? form.v_times(Matrix::identity(form.rank())) : Matrix::identity(size);
}

}  // namespace

RowSpace row_space(ConstView x, const Vector& centre, bool intercept, MatrixView room) {
  require_doubles(5 * real(x.rows) * real(x.cols), "Use fewer rows or predictors.");
  RowSpace space;
  const auto finish = [&](Index rank) {
    space.design = room.col_range(0, rank + (intercept ? 1 : 0));
    fill(space.design.corner(0, rank), std::sqrt(space.largest));
    return space.design.col_range(0, rank);
  };
  const Design design(x, {intercept, false});
  const Matrix squares = gram(design.is_wide() ? Form::kABt : Form::kAtB, design.z);
  const bool plain = design.common_unit == 1 && squares.rows > 0;
  const bool invertible = !design.is_wide() && is_invertible(squares);
  if (plain && invertible && design.z.cols == x.cols) {
    measure(space, Matrix::copy_of(squares), x.rows);
    subtract_centre(x, centre.data(), finish(x.cols));
    return space;
  }
  if (plain && design.z.cols > design.z.rows) {
    measure(space, Matrix::copy_of(squares), x.rows);
    Matrix lower = Matrix::copy_of(squares);
    if (space.largest < kConditionLimit * space.least && cholesky(lower)) {
      space.weights = design.contrasts.expand(inverse_transpose(lower));
      const Matrix coordinates = design.contrasts.expand(std::move(lower));
      copy(coordinates, finish(coordinates.cols));
      return space;
    }
  }
  const Matrix basis = explicit_basis(design, squares, invertible);
  space.basis = Matrix::zeros(x.cols, basis.cols);
  for (Index k = 0; k < basis.cols; ++k) {
    for (Index j = 0; j < basis.rows; ++j) space.basis(design.kept[j], k) = basis(j, k);
  }
  const Matrix coordinates = centred_product(x, centre.data(), space.basis);
  measure(space, gram(Form::kAtB, coordinates), x.rows);
  copy(coordinates, finish(basis.cols));
  return space;
}

}  // namespace interpolearn
