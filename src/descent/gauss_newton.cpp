#include "descent/gauss_newton.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/products.h"
#include "linear/weighted.h"
#include "support/error.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

// The model at one index.
struct Point {
  Vector index;
  Vector values;
  Vector loss_slopes;
  double loss;
};

double largest(const Vector& values) {
  double most = 0;
  for (const double value : values) most = std::max(most, std::abs(value));
  return most;
}

class GaussNewton {
 public:
  GaussNewton(ConstView design, const double* targets, const Link& link, Loss loss)
      : design_(design), targets_(targets), link_(link), loss_(loss) {}

  IndexFit run(Vector index, Index iterations) const {
    IndexFit fit{Vector(design_.cols)};
    Point now = point_at(std::move(index));
    while (!fit.converged && fit.iterations < iterations) {
      check_cancelled();
      const Vector slopes = link_.slopes(now.index);
      if (!std::isfinite(norm(now.values.data(), design_.rows) + norm(slopes.data(), design_.rows)))
        throw Error("argument", "The `link` must be finite at and near the index of every row.");
      fit.converged = now.loss == 0 || design_.cols == 0;
      if (fit.converged) break;
      if (fit.iterations++ == 0 && largest(slopes) == 0)
        throw Error("argument", "The link is flat at `start`: start elsewhere.");
      fit.converged = !advance(now, slopes, fit.move);
    }
    return fit;
  }

 private:
  Point point_at(Vector index) const {
    Vector values = link_(index), slopes = values;
    const double loss = loss_.differentiate(targets_, slopes.data(), design_.rows).mean;
    return {std::move(index), std::move(values), std::move(slopes), loss};
  }

  // Huber's loss is a squared one with weights. Independent rows can each be solved exactly,
  // whatever their weights.
  Matrix full_step(const Point& now, const Vector& slopes) const {
    Vector scales(design_.rows), wanted(design_.rows);
    parallel_each(design_.rows, 16, [&](Index i) {
      const double residual = now.values[i] - targets_[i];
      double weight = residual == 0 ? 1 : std::sqrt(now.loss_slopes[i] / residual);
      if (design_.cols == design_.rows) weight = slopes[i] == 0 ? 0 : 1 / slopes[i];
      scales[i] = weight * slopes[i];
      wanted[i] = -weight * residual;
    });
    return weighted_least_squares(design_, scales.data(), {wanted.data(), design_.rows});
  }

  // Halves the step until the loss falls. False once there is no more to gain.
  bool advance(Point& now, const Vector& slopes, Vector& move) const {
    const Matrix step = full_step(now, slopes);
    Vector change(design_.rows);
    add_product(Form::kAB, 1, design_, step, {change.data(), design_.rows});
    double promised = 0;
    for (Index i = 0; i < design_.rows; ++i) promised -= now.loss_slopes[i] * slopes[i] * change[i];
    promised /= real(design_.rows);

    for (int halvings = 0; halvings < 60; ++halvings) {
      const double size = std::ldexp(1.0, -halvings);
      Vector index = now.index;
      axpy(size, change.data(), index.data(), design_.rows);
      Point trial = point_at(std::move(index));
      // The loss cannot show a fall below its rounding, though the step is still a good one.
      const bool last = size * promised <= 16 * kEpsilon * now.loss;
      if (trial.loss < now.loss * (last ? 1 + 1e-12 : 1)) {
        axpy(size, step.data, move.data(), design_.cols);
        now = std::move(trial);
        return !last && largest(change) > 1e-12 * largest(now.index);
      }
      if (last) break;
    }
    return false;
  }

  ConstView design_;
  const double* targets_;
  const Link& link_;
  Loss loss_;
};

}  // namespace

IndexFit gauss_newton(ConstView design, const double* targets, Vector index, const Link& link,
                      Loss loss, Index iterations) {
  return GaussNewton(design, targets, link, loss).run(std::move(index), iterations);
}

}  // namespace interpolearn
