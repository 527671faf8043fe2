#include "linear/gram_solver.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/products.h"
#include "linear/gram_inverse.h"
#include "linear/null_space.h"

namespace interpolearn {
namespace {

// Leave-one-out keeps the digits of the inverse, but coefficients can be refined: each round gains
// three digits or more.
constexpr double kRefinableLimit = 1e12;

// Below this many multiplications, an orthogonal decomposition costs next to nothing.
constexpr double kWorthRescuing = 1e7;

// Below this condition number the first solution already has twelve digits.
constexpr double kRefineAbove = 1e4;

class GramSolver : public RidgeSolver {
 public:
  GramSolver(const Design& design, GramInverse inverse)
      : RidgeSolver(inverse.shifts()),
        design_(design),
        z_(design.z),
        inverse_(std::move(inverse)) {}

  Traces traces(Index step) const override { return inverse_.traces(step); }
  Index size() const override { return inverse_.size(); }

 protected:
  int refinements() const {
    const double condition = inverse_.condition();
    return condition <= kRefineAbove ? 0 : condition <= kEightDigits ? 1 : 4;
  }

  // Solves for `side` at every shift.
  Matrix solve_all(ConstView side) const {
    Matrix solution = repeat(side, length(shifts()));
    inverse_.solve(solution);
    return solution;
  }

  // Turns `defect`, which lacks the penalty's term, into the correction of `solution`.
  void correct(ConstView solution, MatrixView defect) const {
    const Index share = solution.cols / length(shifts());
    for (Index j = 0; j < solution.cols; ++j) {
      axpy(-shifts()[j / share], solution.col(j), defect.col(j), solution.rows);
    }
    inverse_.solve(defect);
  }

  const Design& design_;
  ConstView z_;
  GramInverse inverse_;
};

// b = Z'(ZZ' + shift)^-1 y
class DualSolver final : public GramSolver {
 public:
  using GramSolver::GramSolver;

  Matrix coefficients(ConstView y) const override {
    const Matrix dual = solve_all(y);
    Matrix b = product(Form::kAtB, z_, dual);
    for (int round = 0; round < refinements(); ++round) {
      const Matrix defect = repeat(y, length(shifts()));
      add_product(Form::kAB, -1, z_, b, defect);
      correct(dual, defect);
      add(1, defect, dual);
      add_product(Form::kAtB, 1, z_, defect, b);
    }
    return b;
  }

  Matrix weights(ConstView queries) const override {
    return solve_all(product(Form::kAB, z_, queries));
  }

  ResidualMaker residual_maker(ConstView y) const override {
    return dual_residual_maker(design_.contrasts, inverse_.basis(), inverse_.chains(), shifts(), y);
  }
};

// b = (Z'Z + shift)^-1 Z'y
class PrimalSolver final : public GramSolver {
 public:
  using GramSolver::GramSolver;

  Matrix coefficients(ConstView y) const override {
    Matrix b = solve_all(product(Form::kAtB, z_, y));
    for (int round = 0; round < refinements(); ++round) {
      // By blocks of rows, so that a long path never holds every residual.
      constexpr Index kRows = 16384;
      const Matrix defect = Matrix::zeros(b.rows, b.cols);
      for (Index first = 0; first < z_.rows; first += kRows) {
        const ConstView rows = z_.row_range(first, std::min(kRows, z_.rows - first));
        const Matrix residuals = repeat(y.row_range(first, rows.rows), length(shifts()));
        add_product(Form::kAB, -1, rows, b, residuals);
        add_product(Form::kAtB, 1, rows, residuals, defect);
      }
      correct(b, defect);
      add(1, defect, b);
    }
    return b;
  }

  Matrix weights(ConstView queries) const override {
    return product(Form::kAB, z_, solve_all(queries));
  }

  ResidualMaker residual_maker(ConstView y) const override {
    const Contrasts& contrasts = design_.contrasts;
    Matrix rows = product(Form::kAB, z_, inverse_.basis());
    ResidualMaker maker;
    maker.coordinates = product(Form::kAtB, rows, y);
    maker.rows = contrasts.expand(std::move(rows));
    maker.chains = inverse_.chains();
    maker.weights.assign(shifts().size(), -1);
    maker.base_diagonal.assign(contrasts.rows(), real(contrasts.size()) / real(contrasts.rows()));
    maker.base_residuals = contrasts.expand(Matrix::copy_of(y));
    // One minus a leverage is a difference here, and must keep seven digits.
    maker.smallest_trusted = 1e7 * kEpsilon * std::max(inverse_.condition(), 100.0);
    return maker;
  }
};

Matrix smaller_gram(const Design& design) {
  return gram(design.is_wide() ? Form::kABt : Form::kAtB, design.z);
}

std::unique_ptr<RidgeSolver> solver_on(const Design& design, GramInverse inverse) {
  if (inverse.shifts().empty()) return nullptr;
  if (design.is_wide()) return std::make_unique<DualSolver>(design, std::move(inverse));
  return std::make_unique<PrimalSolver>(design, std::move(inverse));
}

// The condition number up to which the smallest singular value is far above the noise.
double limit_of_noise(const Design& design, ConstView gram) {
  double least_row = HUGE_VAL, worst = 0;
  for (Index i = 0; i < gram.rows; ++i) least_row = std::min(least_row, std::sqrt(gram(i, i)));
  for (Index j = 0; j < design.z.cols; ++j)
    worst = std::max(worst, design.noise[j] / (design.is_wide() ? least_row : design.norms[j]));
  return std::clamp(1e-4 / (worst * worst), kEightDigits, kRefinableLimit);
}

}  // namespace

std::unique_ptr<RidgeSolver> gram_solver(const Design& design, const Vector& shifts) {
  return solver_on(design, GramInverse(smaller_gram(design), shifts, kEightDigits));
}

std::optional<Matrix> gram_coefficients(const Design& design, ConstView y, double shift) {
  const ConstView z = design.z;
  if (shift > 0 || real(z.rows) * real(z.cols) * real(std::min(z.rows, z.cols)) < kWorthRescuing) {
    const auto solver = gram_solver(design, {shift});
    return solver ? std::optional(solver->coefficients(y)) : std::nullopt;
  }
  Matrix squares = smaller_gram(design);
  if (const auto solver =
          solver_on(design, {Matrix::copy_of(squares), {0}, limit_of_noise(design, squares)})) {
    return solver->coefficients(y);
  }
  const std::optional<Matrix> null = deflate(design, squares);
  const auto solver = null ? solver_on(design, {std::move(squares), {0}, kEightDigits}) : nullptr;
  if (!solver) return std::nullopt;
  Matrix b = solver->coefficients(y);
  if (!design.is_wide()) add_product(Form::kAB, -1, *null, product(Form::kAtB, *null, b), b);
  return b;
}

}  // namespace interpolearn
