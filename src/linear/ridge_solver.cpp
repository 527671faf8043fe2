#include "linear/ridge_solver.h"

#include "linear/gram_solver.h"
#include "linear/orthogonal_solver.h"
#include "linear/refined_solver.h"
#include "support/parallel.h"

namespace interpolearn {

RidgeSolvers ridge_solvers(const Design& design, const Vector& shifts) {
  std::unique_ptr<RidgeSolver> fast = gram_solver(design, shifts);
  const Index covered = fast ? length(fast->shifts()) : 0;
  RidgeSolvers solvers = orthogonal_solvers(design, Vector(shifts.begin(), shifts.end() - covered));
  if (fast) solvers.push_back(std::move(fast));
  return solvers;
}

Matrix ridge_coefficients(const Design& design, ConstView y, double shift) {
  if (repays_refinement(design.contrasts.rows(), design.z.cols, y.cols)) {
    if (std::optional<Matrix> b = solve_by_refinement(design.z, y, shift)) return std::move(*b);
  }
  if (std::optional<Matrix> b = gram_coefficients(design, y, shift)) return std::move(*b);
  return orthogonal_solvers(design, {shift})[0]->coefficients(y);
}

Matrix repeat(ConstView a, Index times) {
  Matrix result(a.rows, a.cols * times);
  for (Index t = 0; t < times; ++t) copy(a, result.col_range(t * a.cols, a.cols));
  return result;
}

void solve_each(const std::vector<Chain>& chains, MatrixView b) {
  const Index share = b.cols / length(chains);
  parallel_each(length(chains), 4 * share * b.rows,
                [&](Index s) { chains[s].solve(b.col_range(s * share, share)); });
}

}  // namespace interpolearn
