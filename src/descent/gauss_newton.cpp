#include "descent/gauss_newton.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "linalg/products.h"
#include "linear/weighted.h"
#include "support/error.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

constexpr Index kChunk = 4096;

// The model at one index.
struct Point {
  Vector index;
  Vector values;
  Vector loss_slopes;
  double loss;  // summed over the rows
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

  IndexFit run(Vector index, Index iterations) {
    IndexFit fit{Vector(design_.cols)};
    Point now{std::move(index), Vector(design_.rows), Vector(design_.rows), 0};
    evaluate(now);
    trial_ = now;
    Vector slopes(design_.rows);
    while (!fit.converged && fit.iterations < iterations) {
      check_cancelled();
      link_.differentiate(now.index.data(), slopes.data(), design_.rows);
      if (!std::isfinite(norm(now.values.data(), design_.rows) + norm(slopes.data(), design_.rows)))
        throw Error("argument", "The `link` must be finite at and near the index of every row.");
      fit.converged = now.loss == 0 || design_.cols == 0;
      if (fit.converged) break;
      if (fit.iterations++ == 0 && largest(slopes) == 0)
        throw Error("argument", "The link is flat at `start`: start elsewhere.");
      if (fit.iterations == 1 && link_.monotone && leap(now, fit.move)) continue;
      fit.converged = !advance(now, slopes, fit.move);
    }
    return fit;
  }

 private:
  void evaluate(Point& point) const {
    link_.apply(point.index.data(), point.values.data(), design_.rows);
    Vector losses(ceil_div(design_.rows, kChunk));
    parallel_ranges(design_.rows, kChunk, [&](Index first, Index count) {
      double* slopes = &point.loss_slopes[first];
      std::copy_n(&point.values[first], count, slopes);
      losses[first / kChunk] =
          real(count) * loss_.differentiate(targets_ + first, slopes, count).mean;
    });
    point.loss = std::accumulate(losses.begin(), losses.end(), 0.0);
  }

  // Huber's loss is a squared one with weights. Independent rows can each be solved exactly,
  // whatever their weights.
  Matrix full_step(const Point& now, const Vector& slopes) const {
    const Matrix scales(design_.rows, 1), wanted(design_.rows, 1);
    parallel_each(design_.rows, 16, [&](Index i) {
      const double residual = now.values[i] - targets_[i];
      double weight = residual == 0 ? 1 : std::sqrt(now.loss_slopes[i] / residual);
      if (design_.cols == design_.rows) weight = slopes[i] == 0 ? 0 : 1 / slopes[i];
      scales(i, 0) = weight * slopes[i];
      wanted(i, 0) = -weight * residual;
    });
    return weighted_least_squares(design_, scales.data, wanted);
  }

  Vector change_from(ConstView step) const {
    Vector change(design_.rows);
    add_product(Form::kAB, 1, design_, step, {change.data(), design_.rows});
    return change;
  }

  // Moves by `size` times a step, if that brings the loss below `bar`.
  bool take_if_below(double bar, double size, ConstView step, const Vector& change, Point& now,
                     Vector& move) {
    parallel_each(design_.rows, 2,
                  [&](Index i) { trial_.index[i] = now.index[i] + size * change[i]; });
    evaluate(trial_);
    if (!(trial_.loss < bar)) return false;
    axpy(size, step.data, move.data(), design_.cols);
    std::swap(now, trial_);
    return true;
  }

  // Linearises the link where it meets each target, not at the start: from there a step may throw
  // a row onto a flat stretch, which it would never leave. False if that is no gain.
  bool leap(Point& now, Vector& move) {
    Vector goals = link_.invert(targets_, now.index);
    Vector scales(design_.rows, 1);
    Indices unmet;
    for (Index i = 0; i < design_.rows; ++i) {
      if (!std::isnan(goals[i])) continue;
      goals[i] = now.index[i];
      unmet.push_back(i);
    }
    if (design_.cols < design_.rows) {
      link_.differentiate(goals.data(), scales.data(), design_.rows);
      for (const Index i : unmet) scales[i] = 0;
    }
    if (!std::isfinite(norm(scales.data(), design_.rows))) return false;
    for (Index i = 0; i < design_.rows; ++i) goals[i] = scales[i] * (goals[i] - now.index[i]);
    const Matrix step =
        weighted_least_squares(design_, scales.data(), {goals.data(), design_.rows});
    return take_if_below(now.loss, 1, step, change_from(step), now, move);
  }

  // Halves the step until the loss falls. False once there is no more to gain.
  bool advance(Point& now, const Vector& slopes, Vector& move) {
    const Matrix step = full_step(now, slopes);
    const Vector change = change_from(step);
    const double promised = parallel_sum(
        design_.rows, [&](Index i) { return -now.loss_slopes[i] * slopes[i] * change[i]; });
    const double reach = largest(change), extent = largest(now.index);
    const bool closing_in = reach < std::exchange(last_reach_, reach) && reach > 1e-7 * extent;

    for (int halvings = 0; halvings < 60; ++halvings) {
      const double size = std::ldexp(1.0, -halvings);
      // The loss cannot show a fall below its rounding, though a short step is still a good one.
      const bool hidden =
          size * promised <= 16 * kEpsilon * now.loss && size * reach <= std::max(extent, 1.0);
      if (take_if_below(now.loss * (hidden ? 1 + 1e-12 : 1), size, step, change, now, move))
        return hidden ? halvings == 0 && closing_in : reach > 1e-12 * largest(now.index);
      if (hidden) break;
    }
    return false;
  }

  ConstView design_;
  const double* targets_;
  const Link& link_;
  Loss loss_;
  Point trial_{};
  double last_reach_ = INFINITY;
};

}  // namespace

IndexFit gauss_newton(ConstView design, const double* targets, Vector index, const Link& link,
                      Loss loss, Index iterations) {
  return GaussNewton(design, targets, link, loss).run(std::move(index), iterations);
}

}  // namespace interpolearn
