#include "linear/gram_ridge.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/pivoted_cholesky.h"
#include "linalg/products.h"
#include "linalg/triangular.h"
#include "linear/orthogonal_solver.h"
#include "support/error.h"

namespace interpolearn {
namespace {

// Centring can leave nothing but rounding, which no condition number shows.
double share_left(ConstView gram, double shift, double scale) {
  double largest = 0;
  for (Index i = 0; i < gram.rows; ++i) largest = std::max(largest, gram(i, i));
  return std::min(1.0, real(gram.rows + 1) * (largest + shift) / scale);
}

}  // namespace

GramRidge::GramRidge(const Contrasts& contrasts, Matrix gram, const Vector& shifts,
                     double condition_limit)
    : contrasts_(contrasts), shifts_(shifts), inverse_(std::move(gram), shifts, condition_limit) {}

GramRidge::GramRidge(const Contrasts& contrasts, Matrix gram, const Vector& shifts, double scale,
                     const std::function<Matrix()>& again)
    : contrasts_(contrasts), shifts_(shifts), inverse_(ConstView(), 0) {
  // The Gram matrix is all there is, so its inverse is used down to the last digits.
  const double left = share_left(gram, shifts[0], scale);
  const double limit = left * (shifts[0] > 0 ? 1e14 : 1e13);
  const double trusted = shifts.back() == 0 ? limit : left * 1e11;
  inverse_ = GramInverse(std::move(gram), shifts, limit);
  if (!is_complete() || inverse_.condition() > trusted) complete(again(), scale, trusted);
}

void GramRidge::complete(Matrix gram, double scale, double trusted) {
  const double rounding = gram_rounding(contrasts_.rows(), scale);
  PivotedCholesky root = pivoted_cholesky(std::move(gram), rounding);
  if (!(root.largest_rest <= 1e-6 * scale)) {
    throw Error("argument",
                "The kernel matrix is not positive semi-definite, so `kernel` is not a kernel.");
  }
  // A plain rank, as repeated rows give, serves a small shift better than the inverse does. But
  // eigenvalues that fade into the rounding all count, and cutting them off would cost more.
  const Index last = length(root.pivots) - 1;
  if (last < 0 || last + 1 == root.factor.rows ||
      root.factor(root.pivots[last], last) > 100 * std::sqrt(rounding)) {
    inverse_.tighten(trusted);
  }
  if (is_complete()) return;
  pivots_ = std::move(root.pivots);
  triangle_ = gather(root.factor, pivots_, sequence(length(pivots_)));
  design_ = std::make_unique<Design>(contrasts_, std::move(root.factor));
  solvers_ = orthogonal_solvers(*design_,
                                Vector(shifts_.begin(), shifts_.end() - length(inverse_.shifts())));
}

GramRidge::Duals GramRidge::duals(ConstView y) const {
  Duals result{Matrix::zeros(y.rows, y.cols * length(shifts_)), {}};
  for (const auto& solver : solvers_) {
    const Matrix b = solver->coefficients(y);
    const Index done = length(result.squared_norms);
    for (Index j = 0; j < b.cols; ++j)
      result.squared_norms.push_back(dot(b.col(j), b.col(j), b.rows));
    solve(Solve::kLeftTransposed, triangle_, b);
    for (Index j = 0; j < b.cols; ++j) {
      for (Index i = 0; i < b.rows; ++i) result.coefficients(pivots_[i], done + j) = b(i, j);
    }
  }
  if (inverse_.shifts().empty()) return result;
  const MatrixView rest = result.coefficients.corner(0, length(result.squared_norms));
  copy(repeat(y, length(inverse_.shifts())), rest);
  inverse_.solve(rest);
  for (Index j = 0; j < rest.cols; ++j) {
    const double* a = rest.col(j);
    const double penalty = inverse_.shifts()[j / y.cols] * dot(a, a, y.rows);
    result.squared_norms.push_back(std::max(dot(a, y.col(j % y.cols), y.rows) - penalty, 0.0));
  }
  return result;
}

std::vector<Assessment> GramRidge::assess_path(ConstView y, MatrixView residuals) const {
  std::vector<Assessment> path;
  const auto add_steps = [&](const ResidualMaker& maker) {
    const auto steps = assess(maker, path.empty() ? residuals : MatrixView());
    require_intact(steps.has_value());
    path.insert(path.end(), steps->begin(), steps->end());
  };
  for (const auto& solver : solvers_) add_steps(solver->residual_maker(y));
  if (!inverse_.shifts().empty()) {
    add_steps(
        dual_residual_maker(contrasts_, inverse_.basis(), inverse_.chains(), inverse_.shifts(), y));
  }
  return path;
}

Matrix GramRidge::weights(MatrixView products) const {
  if (!design_) {
    Matrix solved = Matrix::copy_of(products);
    inverse_.solve(solved);
    return solved;
  }
  const Matrix features = gather(products, pivots_, sequence(products.cols));
  solve(Solve::kLeft, triangle_, features);
  copy(product(Form::kAB, design_->z, features), products);
  return solvers_[0]->weights(features);
}

Vector GramRidge::explained(MatrixView products) const {
  Matrix solved;
  if (triangle().rows > 0) {
    solve(Solve::kLeft, triangle(), products);
  } else {
    solved = weights(products);
  }
  Vector result(products.cols);
  for (Index j = 0; j < products.cols; ++j)
    result[j] = dot(products.col(j), (solved.cols > 0 ? solved : products).col(j), products.rows);
  return result;
}

}  // namespace interpolearn
