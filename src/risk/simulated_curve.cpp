#include "risk/simulated_curve.h"

#include <algorithm>

#include "linalg/products.h"
#include "linear/ridge_solver.h"
#include "risk/growing_inverse.h"

namespace interpolearn {
namespace {

// `size` is the order of the inverse behind the traces.
void record_noise(const Traces& traces, Index size, Index n, double shift, double* out) {
  const double second = shift > 0 ? shift * traces.second : 0;
  out[kVariance] = out[kSquaredNormFromNoise] = std::max(traces.first - second, 0.0);
  out[kTrainFromNoise] = (shift * second + real(n - size)) / real(n);
}

// From S = (X'X + shift)^-1 probed by theta (primal), or (XX' + shift)^-1 probed by X theta.
void record_signal(const InverseMoments& m, bool primal, double signal, Index n, double shift,
                   double* out) {
  const double second = shift * m.square_form;
  if (primal) {
    out[kBias] = shift * second;
    out[kTrainFromSignal] = shift * shift * (m.form - second) / real(n);
    out[kSquaredNormFromSignal] = signal - shift * (2 * m.form - second);
  } else {
    out[kBias] = signal - m.form - second;
    out[kTrainFromSignal] = shift * second / real(n);
    out[kSquaredNormFromSignal] = m.form - second;
  }
  for (const Index measure : {kBias, kTrainFromSignal, kSquaredNormFromSignal}) {
    out[measure] = std::max(out[measure], 0.0);
  }
}

void along_line(ConstView x, const Vector& theta, const Line& line, Sweep::Solved& solved,
                MatrixView results) {
  const Index n = line.last.n;
  const Index p = line.last.p;
  const double shift = real(n) * line.last.lambda;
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

void at_shape(ConstView x, const Vector& theta, const Shape& shape, MatrixView results) {
  const ConstView used = x.block(0, 0, shape.n, shape.p);
  const ConstView truth(theta.data(), shape.p);
  const Design design(used, {false, false});
  const Matrix mean = product(Form::kAB, used, truth);

  auto setting = shape.settings.begin();
  for (const auto& solver : ridge_solvers(design, design.shifts(shape.lambdas))) {
    const Index steps = length(solver->shifts());
    const Matrix b = Matrix::zeros(shape.p, steps);
    design.restore(solver->coefficients(mean), b);
    const Matrix error = repeat(truth, steps);
    add(-1, b, error);
    const Matrix residuals = product(Form::kAB, used, error);
    for (Index s = 0; s < steps; ++s) {
      double* out = results.col(*setting++);
      const double shift = solver->shifts()[s];
      const bool unbiased = shift == 0 && solver->size() == shape.p;
      record_noise(solver->traces(s), solver->size(), shape.n, shift, out);
      out[kBias] = unbiased ? 0 : sum_of_squares(error.col_range(s, 1));
      out[kTrainFromSignal] =
          shift == 0 ? 0 : sum_of_squares(residuals.col_range(s, 1)) / real(shape.n);
      out[kSquaredNormFromSignal] = sum_of_squares(b.col_range(s, 1));
    }
  }
}

}  // namespace

Matrix simulated_curve(const Sweep& sweep, Entries entries, const Vector& theta, Key key,
                       const Indices& replicates) {
  const double side = real(sweep.largest_square());
  const double doubles = 2 * real(sweep.most_rows()) * real(sweep.most_columns()) + 5 * side * side;
  const auto replicate = [&](Index r, MatrixView results) {
    const Matrix x = draw_design(key.child(r), sweep.most_rows(), sweep.most_columns(), entries);
    sweep.run([&](const Line& line,
                  Sweep::Solved& solved) { along_line(x, theta, line, solved, results); },
              [&](const Shape& shape) { at_shape(x, theta, shape, results); });
  };
  return for_each_replicate(replicates, kExactMeasures, sweep.size(), doubles, replicate);
}

}  // namespace interpolearn
