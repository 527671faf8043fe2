#include "risk/simulated_curve.h"

#include <algorithm>

#include "linalg/products.h"
#include "linalg/qr.h"
#include "linalg/reflectors.h"
#include "linear/orthogonal_solver.h"
#include "linear/ridge_solver.h"
#include "risk/exact_measures.h"
#include "risk/growing_inverse.h"

namespace interpolearn {
namespace {

void along_line(ConstView x, const Vector& theta, const Line& line, Sweep::Solved& solved,
                MatrixView results) {
  const Index n = line.last.n;
  const Index p = line.last.p;
  const double shift = std::min(real(n) * line.last.lambda, kLargestShift);
  const auto is_primal = [&](Index size) { return line.grows_columns ? size <= n : size > p; };

  Vector mean(n);  // X theta, over the columns so far
  Index columns = 0;
  const Probe probe = [&](Index size, double* w) {
    const Index now = line.grows_columns ? size : p;
    kernels().add_columns(1, x.block(0, columns, n, now - columns), theta.data() + columns, 1,
                          mean.data());
    columns = now;
    std::copy_n(is_primal(size) ? theta.data() : mean.data(),
                std::min(size, line.grows_columns ? n : p), w);
  };
  const MomentSink sink = [&](Index i, const InverseMoments& moments) {
    const Index rows = line.grows_columns ? n : line.sizes[i];
    const Index cols = line.grows_columns ? line.sizes[i] : p;
    double* out = results.col(line.settings[i]);
    record_noise(moments.traces, std::min(rows, cols), rows, shift, out);
    // A square, unpenalised fit has no bias, which the dual form would leave to rounding.
    record_signal(moments, is_primal(line.sizes[i]) || (rows == cols && shift == 0),
                  dot(theta.data(), theta.data(), cols), rows, shift, out);
    solved[line.settings[i]] = 1;
  };
  const ConstView used = x.block(0, 0, n, p);
  const Matrix turned = line.grows_columns ? Matrix() : Matrix::transpose_of(used);
  follow_growing_inverse(line.grows_columns ? used : turned, line.sizes, shift, probe, sink);
}

// For each shift, the excess risk that noise of variance 1 causes: the sum of the risks of the
// fits to the vectors of an orthonormal basis of all that the design can see.
Vector noise_risks(const Design& design, const RidgeSolver& solver, const DesignLaw& law) {
  const ConstView z = design.z;
  const Index steps = length(solver.shifts());
  const Matrix basis = z.rows > z.cols ? form_q(qr(Matrix::copy_of(z)).reflectors, z.cols)
                                       : Matrix::identity(z.rows);
  const Index chunk = ceil_div(512, steps);
  Vector risks(steps);
  for (Index first = 0; first < basis.cols; first += chunk) {
    const Index count = std::min(chunk, basis.cols - first);
    const Matrix b = Matrix::zeros(law.root.rows, count * steps);
    design.restore(solver.coefficients(basis.col_range(first, count)), b);
    for (Index s = 0; s < steps; ++s) risks[s] += law.excess_risk(b.col_range(s * count, count));
  }
  return risks;
}

// An orthogonal decomposition leaves the null space out of its traces, so they do not cancel.
RidgeSolvers solvers_for_variance(const Design& design, const Vector& shifts) {
  RidgeSolvers solvers = ridge_solvers(design, shifts);
  const double shift = solvers.back()->shifts()[0];
  const double largest = dot(design.norms.data(), design.norms.data(), design.z.cols);
  const bool lost =
      is_small_shift(shift, largest) && loses_variance(solvers.back()->traces(0), shift, largest);
  return lost ? orthogonal_solvers(design, shifts) : std::move(solvers);
}

void at_shape(ConstView x, const DesignLaw& law, const Vector& theta, const Shape& shape,
              MatrixView results) {
  const ConstView used = x.block(0, 0, shape.n, shape.p);
  const ConstView truth(theta.data(), shape.p);
  const Design design(used, {false, false});
  const Matrix mean = product(Form::kAB, used, truth);

  auto setting = shape.settings.begin();
  for (const auto& solver : solvers_for_variance(design, design.shifts(shape.lambdas))) {
    const Index steps = length(solver->shifts());
    const Matrix b = Matrix::zeros(shape.p, steps);
    design.restore(solver->coefficients(mean), b);
    const Matrix error = repeat(truth, steps);
    add(-1, b, error);
    const Matrix residuals = product(Form::kAB, used, error);
    const Vector variances = law.isotropic() ? Vector() : noise_risks(design, *solver, law);
    for (Index s = 0; s < steps; ++s) {
      double* out = results.col(*setting++);
      const double shift = solver->shifts()[s];
      const bool unbiased = shift == 0 && solver->size() == shape.p;
      record_noise(solver->traces(s), solver->size(), shape.n, shift, out);
      out[kSquaredNormFromNoise] *= design.common_unit * design.common_unit;
      if (!law.isotropic()) out[kVariance] = variances[s];
      out[kBias] = unbiased ? 0 : law.excess_risk(error.col_range(s, 1));
      out[kTrainFromSignal] =
          shift == 0 ? 0 : sum_of_squares(residuals.col_range(s, 1)) / real(shape.n);
      out[kSquaredNormFromSignal] = sum_of_squares(b.col_range(s, 1));
    }
  }
}

}  // namespace

Matrix simulated_curve(const Sweep& sweep, const DesignLaw& law, const Vector& theta, Key key,
                       const Indices& replicates) {
  const double side = real(sweep.largest_square());
  const double doubles = 2 * real(sweep.most_rows()) * real(sweep.most_columns()) + 5 * side * side;
  const auto replicate = [&](Index r, MatrixView results) {
    const Matrix x = draw_design(key.child(r), sweep.most_rows(), sweep.most_columns(), law);
    sweep.run(
        [&](const Line& line, Sweep::Solved& solved) {
          if (law.isotropic()) along_line(x, theta, line, solved, results);
        },
        [&](const Shape& shape) { at_shape(x, law, theta, shape, results); });
  };
  return for_each_replicate(replicates, kExactMeasures, sweep.size(), doubles, replicate);
}

}  // namespace interpolearn
