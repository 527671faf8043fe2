#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "linalg/chain.h"
#include "linear/design.h"
#include "linear/leave_one_out.h"
#include "support/matrix.h"

namespace interpolearn {

// Minimises |y - Zb|^2 + shift |b|^2 for some shifts, from one decomposition of a design.
// At shift 0 it gives the least-squares solution of least norm. The design must outlive it.
class RidgeSolver {
 public:
  virtual ~RidgeSolver() = default;

  const Vector& shifts() const { return shifts_; }

  // For y in contrasts, with k columns: k columns of coefficients for each shift in turn.
  virtual Matrix coefficients(ConstView y) const = 0;

  // At the first shift: for each column x of `queries`, the w for which x'b = w'y.
  virtual Matrix weights(ConstView queries) const = 0;

  virtual ResidualMaker residual_maker(ConstView y) const = 0;

  // Of (A + shift)^-1, where A has `size()` rows and the nonzero eigenvalues of Z'Z.
  virtual Traces traces(Index step) const = 0;
  virtual Index size() const = 0;

 protected:
  explicit RidgeSolver(Vector shifts) : shifts_(std::move(shifts)) {}

 private:
  Vector shifts_;
};

using RidgeSolvers = std::vector<std::unique_ptr<RidgeSolver>>;

// Solvers that between them cover the ascending `shifts`, in order. Each shift takes the fast
// route through the Gram matrix where that is accurate, and an orthogonal decomposition otherwise.
RidgeSolvers ridge_solvers(const Design& design, const Vector& shifts);

// For one shift, by the quickest route that keeps their digits.
Matrix ridge_coefficients(const Design& design, ConstView y, double shift);

// `times` copies of `a`, side by side.
Matrix repeat(ConstView a, Index times);

// Applies each chain to its own equal share of the columns of b.
void solve_each(const std::vector<Chain>& chains, MatrixView b);

}  // namespace interpolearn
