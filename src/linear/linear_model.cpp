#include "linear/linear_model.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/products.h"
#include "linalg/spectrum.h"
#include "linear/orthogonal_form.h"
#include "linear/orthogonal_solver.h"
#include "linear/ridge_solver.h"
#include "support/memory.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

// The data, `copies` working copies of it, and `squares` matrices of the shorter side.
void require_room(ConstView x, double copies, double squares, double results) {
  const double side = real(std::min(x.rows, x.cols));
  require_doubles((1 + copies) * real(x.rows) * real(x.cols) + squares * side * side + results,
                  "Use fewer rows, columns or values of `lambda`.");
}

// From far above the largest eigenvalue to far below the scale of the smallest column.
Vector spanning_grid(const Design& design) {
  Vector grid = {0};
  if (design.z.cols == 0) return grid;
  const double unit = std::sqrt(real(design.contrasts.rows())) * design.common_unit;
  const double largest = norm(design.norms.data(), design.z.cols) / unit;
  const double smallest = *std::min_element(design.norms.begin(), design.norms.end()) / unit;
  const double top = std::min(2 * std::log10(largest) + 3, 300.0);
  const double bottom = std::max(2 * std::log10(smallest) - 9, -300.0);
  const Index count = std::min(static_cast<Index>(7 * (top - bottom)), Index{200});
  for (Index i = 0; i < count; ++i) {
    grid.push_back(std::pow(10, bottom + (top - bottom) * real(i) / real(count - 1)));
  }
  return grid;
}

// Appends the solver's steps to `path`; a solver that cannot vouch for them hands them on.
void assess_steps(const Design& design, const RidgeSolver& solver, ConstView y,
                  MatrixView residuals, std::vector<Assessment>& path) {
  if (const auto steps =
          assess(solver.residual_maker(y), path.empty() ? residuals : MatrixView())) {
    path.insert(path.end(), steps->begin(), steps->end());
    return;
  }
  for (const auto& careful : orthogonal_solvers(design, solver.shifts())) {
    assess_steps(design, *careful, y, residuals, path);
  }
}

}  // namespace

Vector levels_of(const Contrasts& contrasts, const Vector& means, ConstView y,
                 ConstView coefficients) {
  Vector levels(coefficients.cols);
  Vector unused(y.rows);
  for (Index k = 0; k < y.cols; ++k) {
    const Contrasts::Mean mean = contrasts.reduce(y.col(k), unused.data());
    for (Index j = k; j < coefficients.cols; j += y.cols) {
      const double slip = dot(means.data(), coefficients.col(j), coefficients.rows);
      levels[j] = mean.centre + (mean.remainder - slip);
    }
  }
  return levels;
}

LinearModel fit_linear(ConstView x, ConstView y, Vector lambdas, DesignOptions options,
                       bool assessed) {
  const double results = real(lambdas.empty() ? 200 : length(lambdas)) * real(y.cols);
  require_room(x, !assessed || x.cols >= x.rows ? 1 : 3, assessed ? 4 : 1,
               3 * results * real(x.cols));
  const Design design(x, options);
  LinearModel model;
  model.lambdas = lambdas.empty() ? spanning_grid(design) : std::move(lambdas);
  const Vector shifts = design.shifts(model.lambdas);
  Vector remainders;
  for (const Contrasts::Mean& mean : design.means) {
    model.centre.push_back(mean.centre);
    remainders.push_back(mean.remainder);
  }
  model.residuals = Matrix(y.rows, assessed ? y.cols : 0);

  const Matrix targets = design.contrasts.reduce(y);
  model.coefficients = Matrix::zeros(x.cols, y.cols * length(shifts));
  if (!assessed && shifts.size() == 1) {
    design.restore(ridge_coefficients(design, targets, shifts[0]), model.coefficients);
  } else {
    Index done = 0;
    for (const auto& solver : ridge_solvers(design, shifts)) {
      const Matrix coefficients = solver->coefficients(targets);
      design.restore(coefficients, model.coefficients.corner(0, done));
      done += coefficients.cols;
      if (assessed) assess_steps(design, *solver, targets, model.residuals, model.path);
    }
  }
  model.levels = levels_of(design.contrasts, remainders, y, model.coefficients);
  for (Index j = 0; j < model.coefficients.cols; ++j)
    model.squared_norms.push_back(sum_of_squares(model.coefficients.col_range(j, 1)));
  return model;
}

Matrix centred_product(ConstView x, const double* centre, ConstView coefficients) {
  constexpr Index kRows = 512;
  constexpr Index kColumns = 64;
  Matrix result = Matrix::zeros(x.rows, coefficients.cols);
  parallel_ranges(x.rows, kRows, [&](Index first, Index count) {
    const Matrix buffer(count, std::min(kColumns, x.cols));
    for (Index left = 0; left < x.cols; left += kColumns) {
      const MatrixView centred = buffer.col_range(0, std::min(kColumns, x.cols - left));
      subtract_centre(x.block(first, left, count, centred.cols), centre + left, centred);
      add_product(Form::kAB, 1, centred, coefficients.row_range(left, centred.cols),
                  result.row_range(first, count));
    }
  });
  return result;
}

Matrix centred_crossproduct(ConstView x, const double* centre, ConstView weights) {
  Matrix result = Matrix::zeros(x.cols, weights.cols);
  parallel_ranges(x.cols, 96, [&](Index first, Index count) {
    const Matrix centred(x.rows, count);
    subtract_centre(x.col_range(first, count), centre + first, centred);
    add_product(Form::kAtB, 1, centred, weights, result.row_range(first, count));
  });
  return result;
}

Matrix linear_smoother(ConstView x, ConstView queries, double lambda, DesignOptions options) {
  require_doubles(3 * real(queries.rows) * real(x.rows + x.cols),
                  "Ask for the weights of fewer rows of `newdata` at a time.");
  const Design design(x, options);
  const Matrix centred(design.z.cols, queries.rows);
  parallel_each(centred.rows, centred.cols, [&](Index j) {
    const Contrasts::Mean& mean = design.means[design.kept[j]];
    for (Index i = 0; i < queries.rows; ++i) {
      centred(j, i) = (queries(i, design.kept[j]) - mean.centre - mean.remainder) * design.units[j];
    }
  });
  return design.contrasts.smoother(
      ridge_solvers(design, {design.shift(lambda)})[0]->weights(centred));
}

Conditioning linear_conditioning(ConstView x, DesignOptions options) {
  const Design design(x, options);
  const OrthogonalForm form(design);
  return {form.rank(), spectral_norm(form.t()) * spectral_norm(form.t_inverse_transposed())};
}

}  // namespace interpolearn
