#include "margin/smoothed_dual.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/products.h"
#include "linalg/triangular.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

constexpr Index kChunk = 4096;

// Exact, and with no branch for the data to mislead.
double positive_part(double t) { return (t + std::abs(t)) / 2; }

// A row's dual grows from 0 to the cost as its shortfall from the margin crosses a band.
class SmoothedMargin {
 public:
  SmoothedMargin(ConstView points, const double* targets, double cost, bool intercept)
      : points_(points),
        y_(targets),
        cost_(cost),
        intercept_(intercept),
        weights_(points.rows),
        pull_(points.rows + 1),
        shortfalls_(points.cols, 1.0),
        dual_(points.cols),
        gains_(points.cols) {}

  Vector solve() {
    for (;; band_ /= 4) {
      read_duals();
      for (int steps = 0; steps < 50; ++steps) {
        if (!step()) break;
      }
      if (length(inside_) <= 2 * size() + 16 || band_ < 1e-6) return dual_;
    }
  }

 private:
  Index size() const { return points_.rows; }
  double share(double shortfall) const {
    return 1 - positive_part(1 - positive_part(shortfall * (1 / band_)));
  }

  // Few duals change in a late step, so their sum with the features is only amended.
  void read_duals() {
    std::vector<Indices> found(ceil_div(points_.cols, kChunk));
    std::vector<Vector> changes(found.size());
    parallel_ranges(points_.cols, kChunk, [&](Index first, Index count) {
      Indices inside;
      Vector change(size() + 1);
      for (Index i = first; i < first + count; ++i) {
        const double part = share(shortfalls_[i]), dual = y_[i] * cost_ * part;
        if (part * (1 - part) > 0) inside.push_back(i);
        if (dual == dual_[i]) continue;
        axpy(dual - dual_[i], points_.col(i), change.data(), size());
        if (intercept_) change.back() += dual - dual_[i];
        dual_[i] = dual;
      }
      found[first / kChunk] = std::move(inside);
      changes[first / kChunk] = std::move(change);
    });
    for (const Vector& change : changes) axpy(1, change.data(), pull_.data(), size() + 1);
    inside_.clear();
    for (const Indices& rows : found) inside_.insert(inside_.end(), rows.begin(), rows.end());
  }

  // The lower triangle, with the level last.
  Matrix hessian() const {
    const Matrix rows(size() + 1, length(inside_));
    parallel_each(rows.cols, size(), [&](Index k) {
      std::copy_n(points_.col(inside_[k]), size(), rows.col(k));
      rows(size(), k) = intercept_ ? 1 : 0;
    });
    Matrix result = Matrix::identity(size() + 1);
    // The level has no penalty, but with no row in the band it needs some curvature.
    result(size(), size()) = 1e-3 * cost_ / band_;
    add_lower_product(Form::kABt, cost_ / band_, rows, rows, result);
    return result;
  }

  // False once the step is too short to matter.
  bool step() {
    check_cancelled();
    Vector downhill = pull_;
    axpy(-1, weights_.data(), downhill.data(), size());
    Vector direction = downhill;
    const Matrix factor = hessian();
    if (!cholesky(factor)) return false;
    solve_factored(factor, {direction.data(), factor.rows});
    parallel_each(points_.cols, size() + 4, [&](Index i) {
      gains_[i] = y_[i] * (dot(points_.col(i), direction.data(), size()) + direction.back());
    });
    const double squares =
        parallel_sum(points_.cols, [&](Index i) { return gains_[i] * gains_[i]; });
    const double reach = std::sqrt(squares / real(points_.cols));
    if (!std::isfinite(reach)) return false;
    const double distance =
        best_distance(direction, -dot(downhill.data(), direction.data(), size() + 1));
    axpy(distance, direction.data(), weights_.data(), size());
    parallel_ranges(points_.cols, kChunk, [&](Index first, Index count) {
      axpy(-distance, &gains_[first], &shortfalls_[first], count);
    });
    read_duals();
    return reach >= 0.05 * band_;
  }

  // The slope of the objective at a distance along the direction.
  double slope(const Vector& direction, double distance) const {
    const double pull = parallel_sum(points_.cols, [&](Index i) {
      return share(shortfalls_[i] - distance * gains_[i]) * gains_[i];
    });
    return dot(weights_.data(), direction.data(), size()) +
           distance * dot(direction.data(), direction.data(), size()) - cost_ * pull;
  }

  // Shortens the step until the slope, from its `start`, has turned little or not at all.
  double best_distance(const Vector& direction, double start) const {
    if (!(start < 0)) return 0;
    double distance = 1;
    for (int trial = 0; trial < 60; ++trial) {
      const double end = slope(direction, distance);
      if (end <= -start / 4) break;
      distance *= std::max(start / (start - end), 0.25);
    }
    return distance;
  }

  ConstView points_;
  const double* y_;
  double cost_;
  bool intercept_;
  double band_ = 2;
  Vector weights_;
  Vector pull_;  // the duals times the features, and then their sum
  Vector shortfalls_;
  Vector dual_;
  Vector gains_;  // of each row's margin, in a full step
  Indices inside_;
};

}  // namespace

Vector smoothed_dual(ConstView points, const double* targets, double cost, bool intercept) {
  return SmoothedMargin(points, targets, cost, intercept).solve();
}

}  // namespace interpolearn
