#include "margin/smoothed_dual.h"

#include <algorithm>
#include <cmath>

#include "linalg/products.h"
#include "linalg/triangular.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

constexpr Index kChunk = 4096;

// A row's dual grows from 0 to the cost as its shortfall from the margin crosses a band.
class SmoothedMargin {
 public:
  SmoothedMargin(ConstView points, const double* targets, double cost, bool intercept)
      : points_(points),
        y_(targets),
        cost_(cost),
        intercept_(intercept),
        weights_(points.rows),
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
  double share(double shortfall) const { return std::min(std::max(shortfall / band_, 0.0), 1.0); }

  void read_duals() {
    std::vector<Indices> found(ceil_div(points_.cols, kChunk));
    parallel_ranges(points_.cols, kChunk, [&](Index first, Index count) {
      for (Index i = first; i < first + count; ++i) {
        const double part = share(shortfalls_[i]);
        dual_[i] = y_[i] * cost_ * part;
        if (part * (1 - part) > 0) found[first / kChunk].push_back(i);
      }
    });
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
    Vector direction(size() + 1);
    axpy(-1, weights_.data(), direction.data(), size());
    add_product(Form::kAB, 1, points_, {dual_.data(), points_.cols}, {direction.data(), size()});
    if (intercept_) direction.back() = parallel_sum(points_.cols, [&](Index i) { return dual_[i]; });
    const Matrix factor = hessian();
    if (!cholesky(factor)) return false;
    solve_factored(factor, {direction.data(), factor.rows});
    parallel_each(points_.cols, size() + 4, [&](Index i) {
      gains_[i] = y_[i] * (dot(points_.col(i), direction.data(), size()) + direction.back());
    });
    const double reach = std::sqrt(dot(gains_.data(), gains_.data(), points_.cols) / real(points_.cols));
    if (!std::isfinite(reach)) return false;
    const double distance = best_distance(direction);
    axpy(distance, direction.data(), weights_.data(), size());
    parallel_ranges(points_.cols, kChunk, [&](Index first, Index count) { axpy(-distance, &gains_[first], &shortfalls_[first], count); });
    read_duals();
    return reach >= 0.05 * band_;
  }

  // The slope of the objective at a distance along the direction.
  double slope(const Vector& direction, double distance) const {
    const double pull = parallel_sum(points_.cols, [&](Index i) {
      return share(shortfalls_[i] - distance * gains_[i]) * gains_[i];
    });
    return dot(weights_.data(), direction.data(), size()) +
           distance * dot(direction.data(), direction.data(), size()) -
           cost_ * pull;
  }

  // Shortens the step until the slope has turned little or not at all.
  double best_distance(const Vector& direction) const {
    const double start = slope(direction, 0);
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
