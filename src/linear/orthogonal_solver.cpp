#include "linear/orthogonal_solver.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/products.h"
#include "linalg/reductions.h"
#include "linear/orthogonal_form.h"

namespace interpolearn {
namespace {

using SharedForm = std::shared_ptr<const OrthogonalForm>;

// With Z = U T V', ridge on Z is ridge on the square T, where (TT' + shift)^-1 = E S E'.
class OrthogonalSolver : public RidgeSolver {
 public:
  OrthogonalSolver(const Design& design, SharedForm form, Vector shifts)
      : RidgeSolver(std::move(shifts)), design_(design), form_(std::move(form)) {}

  Index size() const override { return form_->rank(); }

  ResidualMaker residual_maker(ConstView y) const override {
    ResidualMaker maker =
        dual_residual_maker(design_.contrasts, form_->u_times(basis()), chains_, shifts(), y);
    if (size() < design_.z.rows) add_null_space(y, maker);
    return maker;
  }

 protected:
  virtual Matrix basis() const = 0;

  const Design& design_;
  SharedForm form_;
  std::vector<Chain> chains_;

 private:
  // The part of each column of b that no coefficients can fit.
  Matrix outside_range(ConstView b) const {
    Matrix rest = Matrix::copy_of(b);
    add(-1, form_->u_times(form_->u_transposed_times(b)), rest);
    return rest;
  }

  void add_null_space(ConstView y, ResidualMaker& maker) const {
    const Contrasts& contrasts = design_.contrasts;
    const Index n = contrasts.rows();
    const Matrix unfitted = outside_range(y);
    maker.base_residuals = contrasts.expand(Matrix::copy_of(unfitted));
    const Matrix u = contrasts.expand(form_->u_times(Matrix::identity(size())));
    Chain::identity(size()).quadratic_forms(u, maker.base_diagonal.data());
    Indices doubtful;
    for (Index i = 0; i < n; ++i) {
      maker.base_diagonal[i] = real(contrasts.size()) / real(n) - maker.base_diagonal[i];
      if (maker.base_diagonal[i] < 1e-4) doubtful.push_back(i);
    }

    // Where that difference cancels, project the row's own unit vector instead.
    const Matrix units = Matrix::zeros(n, length(doubtful));
    for (Index k = 0; k < units.cols; ++k) units(doubtful[k], k) = 1;
    const Matrix parts = outside_range(contrasts.reduce(units));
    const Matrix residuals = product(Form::kAtB, parts, unfitted);
    for (Index k = 0; k < parts.cols; ++k) {
      const double part = norm(parts.col(k), parts.rows);
      const bool essential = part <= std::min(form_->range_error(), 1e-4);
      maker.base_diagonal[doubtful[k]] = essential ? 0 : part * part;
      for (Index j = 0; j < y.cols; ++j) {
        maker.base_residuals(doubtful[k], j) = essential ? 0 : residuals(k, j);
      }
    }
  }
};

// No penalty: b = V T^-1 U'y.
class TriangularSolver final : public OrthogonalSolver {
 public:
  TriangularSolver(const Design& design, SharedForm form)
      : OrthogonalSolver(design, std::move(form), {0.0}) {
    chains_.push_back(Chain::identity(size()));
  }

  Matrix coefficients(ConstView y) const override {
    Matrix b = pseudo_inverse_times(y);
    const Matrix residuals = Matrix::copy_of(y);
    add_product(Form::kAB, -1, design_.z, b, residuals);
    add(1, pseudo_inverse_times(residuals), b);
    return b;
  }

  Matrix weights(ConstView queries) const override {
    const Matrix coordinates = form_->v_transposed_times(queries);
    form_->solve_t_transposed(coordinates);
    return form_->u_times(coordinates);
  }

  Traces traces(Index /*step*/) const override { return traces_from_root(basis()); }

 private:
  Matrix basis() const override { return form_->t_inverse_transposed(); }

  Matrix pseudo_inverse_times(ConstView y) const {
    const Matrix coordinates = form_->u_transposed_times(y);
    form_->solve_t(coordinates);
    return form_->v_times(coordinates);
  }
};

// With T = P B Q': b = V Q B'(BB' + shift)^-1 P'U'y.
class BidiagonalSolver final : public OrthogonalSolver {
 public:
  BidiagonalSolver(const Design& design, SharedForm form, Vector all_shifts)
      : OrthogonalSolver(design, std::move(form), std::move(all_shifts)),
        core_(bidiagonalize(form_->t())) {
    for (const double shift : shifts()) {
      chains_.push_back(Chain::of_bidiagonal(core_.diagonals, shift));
    }
  }

  Matrix coefficients(ConstView y) const override {
    const Matrix c =
        repeat(product(Form::kAtB, core_.left, form_->u_transposed_times(y)), length(chains_));
    solve_each(chains_, c);
    const Diagonals& b = core_.diagonals;
    for (Index k = 0; k < c.cols; ++k) {
      for (Index j = 0; j < c.rows; ++j) {
        c(j, k) = b.main[j] * c(j, k) + (j + 1 < c.rows ? b.links[j + 1] * c(j + 1, k) : 0);
      }
    }
    return form_->v_times(product(Form::kAB, core_.right, c));
  }

  Matrix weights(ConstView queries) const override {
    const Matrix c = product(Form::kAtB, core_.right, form_->v_transposed_times(queries));
    const Diagonals& b = core_.diagonals;
    for (Index k = 0; k < c.cols; ++k) {
      for (Index j = c.rows - 1; j >= 0; --j) {
        c(j, k) = b.main[j] * c(j, k) + (j > 0 ? b.links[j] * c(j - 1, k) : 0);
      }
    }
    chains_[0].solve(c);
    return form_->u_times(product(Form::kAB, core_.left, c));
  }

  Traces traces(Index step) const override { return chains_[step].traces(); }

 private:
  Matrix basis() const override { return Matrix::copy_of(core_.left); }

  Bidiagonal core_;
};

}  // namespace

RidgeSolvers orthogonal_solvers(const Design& design, const Vector& shifts) {
  RidgeSolvers solvers;
  if (shifts.empty()) return solvers;
  const SharedForm form = std::make_shared<const OrthogonalForm>(design);
  auto penalised = shifts.begin();
  for (; penalised != shifts.end() && *penalised == 0; ++penalised) {
    solvers.push_back(std::make_unique<TriangularSolver>(design, form));
  }
  if (penalised != shifts.end()) {
    solvers.push_back(
        std::make_unique<BidiagonalSolver>(design, form, Vector(penalised, shifts.end())));
  }
  return solvers;
}

}  // namespace interpolearn
