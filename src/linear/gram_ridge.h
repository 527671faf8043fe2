#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "linear/design.h"
#include "linear/gram_inverse.h"
#include "linear/leave_one_out.h"
#include "linear/ridge_solver.h"
#include "support/matrix.h"

namespace interpolearn {

// Ridge when only the Gram matrix A of the rows is known, in contrasts. The shifts at which A is
// well conditioned take its inverse. For the others A = ZZ' by pivoted Cholesky, down to its
// rounding, and the solvers for a design take over on Z.
class GramRidge {
 public:
  // The inverse alone, which may not be complete.
  GramRidge(const Contrasts& contrasts, Matrix gram, const Vector& shifts, double condition_limit);

  // Complete. `scale` is the largest diagonal entry before any centring, and `again` gives A anew.
  GramRidge(const Contrasts& contrasts, Matrix gram, const Vector& shifts, double scale,
            const std::function<Matrix()>& again);

  // From what triangle() gave.
  GramRidge(const Contrasts& contrasts, ConstView triangle, double shift)
      : contrasts_(contrasts), shifts_{shift}, inverse_(triangle, shift) {}

  ConstView triangle() const { return inverse_.triangle(); }

  bool is_complete() const { return inverse_.shifts().size() == shifts_.size(); }

  // At the first shift.
  Index rank() const { return design_ ? design_->z.cols : contrasts_.size(); }

  // The fit is A times the coefficients. There are y.cols columns and norms for each shift.
  struct Duals {
    Matrix coefficients;
    Vector squared_norms;
  };
  Duals duals(ConstView y) const;

  // The leave-one-out residuals at the first shift go to `residuals`, if it has columns.
  std::vector<Assessment> assess_path(ConstView y, MatrixView residuals) const;

  // At the first shift: the weights of queries, from their inner products with the rows.
  // `products` is replaced by its part that the solver can see.
  Matrix weights(MatrixView products) const;

  // The product of each column of `products` with its weights. They are overwritten.
  Vector explained(MatrixView products) const;

 private:
  void complete(Matrix gram, double scale, double trusted);

  const Contrasts& contrasts_;
  Vector shifts_;
  GramInverse inverse_;
  std::unique_ptr<Design> design_;
  Indices pivots_;
  Matrix triangle_;  // the rows of Z at the pivots
  RidgeSolvers solvers_;
};

// How far rounding can move an eigenvalue of a Gram matrix.
inline double gram_rounding(Index size, double scale) { return 16 * real(size) * kEpsilon * scale; }

}  // namespace interpolearn
