#include "margin/max_margin.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/triangular.h"
#include "margin/rough_dual.h"
#include "support/error.h"
#include "support/job.h"
#include "support/parallel.h"

namespace interpolearn {

namespace {

// The free rows lie exactly on the margin; the others end with their dual at a bound. With an
// intercept the duals sum to zero, so adding a constant to K changes nothing, and it makes the free
// rows' block positive definite.
class ActiveSet {
 public:
  ActiveSet(InnerProducts products, const double* targets, double cost, bool intercept)
      : k_(std::move(products)),
        y_(targets),
        cost_(cost),
        intercept_(intercept),
        dual_(k_.rows()),
        is_free_(k_.rows()) {
    for (Index i = 0; i < k_.rows(); ++i) largest_ = std::max(largest_, k_(i, i));
    if (!std::isfinite(largest_)) throw Error("data", "The inner products overflow: rescale them.");
    if (intercept) constant_ = largest_ > 0 ? largest_ : 1;
    const Index capacity = std::min(k_.rows(), k_.largest_rank() + 1);
    lower_ = Matrix(capacity, capacity);
  }

  Margin solve_all() {
    if (std::isfinite(cost_)) dual_ = rough_dual(k_, y_, cost_, intercept_);
    if (!k_.has_features()) start_from_block();
    for (Index round = 0; round < 1000 + 50 * k_.rows(); ++round) {
      k_.reset(dual_);
      settle();
      const double total = parallel_sum(k_.rows(), [&](Index i) { return std::abs(dual_[i]); });
      const double tolerance = 1e-10 + 4 * kEpsilon * total * largest_;
      // Duals this large mean a margin that rounding cannot tell from none.
      if (tolerance > 1e-2) return inseparable();
      const Indices rows = violators(tolerance);
      if (rows.empty()) return result();
      for (const Index j : rows) {
        check_cancelled();
        if (violation(j) > tolerance && !admit(j)) return inseparable();
      }
    }
    throw Error("convergence", "The margin was not found. Is the kernel positive semi-definite?");
  }

 private:
  Index count() const { return length(free_); }
  MatrixView factor() const { return lower_.block(0, 0, count(), count()); }
  double shortfall(Index i) const { return y_[i] - level_ - k_.score(i); }
  double low(Index i) const { return y_[i] > 0 ? 0 : -cost_; }
  double high(Index i) const { return y_[i] > 0 ? cost_ : 0; }

  double violation(Index i) const {
    if (is_free_[i] != 0) return 0;
    const double miss = shortfall(i);
    return (miss > 0 ? dual_[i] < high(i) : dual_[i] > low(i)) ? std::abs(miss) : 0;
  }

  void set(Index i, double value) {
    k_.add(i, value - dual_[i]);
    dual_[i] = value;
  }

  Vector forward(Vector b) const {
    if (count() > 0) solve(Solve::kLeft, factor(), {b.data(), count()});
    return b;
  }

  // From L^-1 r: the change of the free duals that moves their scores by r and their sum by
  // `total`. Gives the change of the level.
  double backward(Vector& solved, double total) const {
    double level = 0;
    if (count() == 0) return level;
    if (intercept_) {
      const Vector ones = forward(Vector(count(), 1));
      level = (dot(ones.data(), solved.data(), count()) - total) /
              dot(ones.data(), ones.data(), count());
      axpy(-level, ones.data(), solved.data(), count());
    }
    solve(Solve::kLeftTransposed, factor(), {solved.data(), count()});
    return level;
  }

  bool is_inside(Index i, double value) const { return value > low(i) && value < high(i); }

  // The change of the free duals that puts their rows on the margin. Moves the level with it.
  Vector correction() {
    Vector change;
    for (const Index i : free_) change.push_back(shortfall(i));
    change = forward(change);
    const double excess =
        intercept_ ? parallel_sum(k_.rows(), [&](Index i) { return dual_[i]; }) : 0;
    level_ += backward(change, -excess) - (count() > 0 ? constant_ * excess : 0);
    return change;
  }

  // Frees at once every row that may be a support vector, and drops the others in blocks, which is
  // far quicker than admitting the rows one by one.
  void start_from_block() {
    const Vector start = dual_;
    for (Index i = 0; i < k_.rows(); ++i) {
      if (std::isinf(cost_) || is_inside(i, dual_[i])) free_.push_back(i);
    }
    while (count() > 0) {
      parallel_each(count(), count(), [&](Index b) {
        for (Index a = b; a < count(); ++a) lower_(a, b) = k_(free_[a], free_[b]) + constant_;
      });
      bool usable = cholesky(factor());
      for (Index a = 0; usable && a < count(); ++a) {
        usable = lower_(a, a) * lower_(a, a) > 1e-8 * largest_;
      }
      if (!usable) break;
      k_.reset(dual_);
      const Vector change = correction();
      Indices inside;
      for (Index a = 0; a < count(); ++a) {
        const Index i = free_[a];
        if (is_inside(i, dual_[i] + change[a])) inside.push_back(i);
        dual_[i] = std::clamp(dual_[i] + change[a], low(i), high(i));
      }
      if (inside == free_) {
        for (const Index i : free_) is_free_[i] = 1;
        return;
      }
      free_ = inside;
    }
    free_.clear();
    dual_ = start;
    level_ = 0;
  }

  // Puts the free rows back on the margin, from which rounding moves them.
  void settle() {
    const Vector change = correction();
    for (Index a = 0; a < count(); ++a) {
      const Index i = free_[a];
      set(i, std::clamp(dual_[i] + change[a], low(i), high(i)));
    }
  }

  // The worst few, so that a pass over all the rows serves several steps.
  Indices violators(double tolerance) const {
    Vector sizes(k_.rows());
    parallel_each(k_.rows(), k_.largest_rank(), [&](Index i) { sizes[i] = violation(i); });
    Indices rows;
    for (Index i = 0; i < k_.rows(); ++i) {
      if (sizes[i] > tolerance) rows.push_back(i);
    }
    const Index most = std::min(length(rows), 32 + k_.rows() / 100);
    std::partial_sort(rows.begin(), rows.begin() + most, rows.end(), [&](Index a, Index b) {
      return std::pair(-sizes[a], a) < std::pair(-sizes[b], b);
    });
    rows.resize(most);
    return rows;
  }

  // Moves the dual of row j until the row reaches the margin or the dual its other bound, while
  // the free rows stay on the margin. False if nothing stops it.
  bool admit(Index j) {
    const double sign = shortfall(j) > 0 ? 1 : -1;
    for (;;) {
      Vector row;
      for (const Index i : free_) row.push_back(k_(i, j) + constant_);
      row = forward(row);
      const double diagonal = k_(j, j) + constant_;
      const double pivot = diagonal - dot(row.data(), row.data(), count());
      if (intercept_ && count() == 0) {
        level_ += shortfall(j);
        append(j, row, pivot);
        return true;
      }
      Vector change = row;
      const double level = backward(change, intercept_ ? 1 : 0);
      double curvature = diagonal - level;
      for (Index a = 0; a < count(); ++a) curvature -= change[a] * (k_(free_[a], j) + constant_);

      const bool independent = count() < lower_.rows && pivot > 1e-13 * diagonal && curvature > 0;
      const double to_margin =
          independent ? std::max(0.0, sign * shortfall(j)) / curvature : HUGE_VAL;
      const double bound = sign > 0 ? high(j) : low(j), to_bound = std::abs(bound - dual_[j]);
      double distance = std::min(to_margin, to_bound);
      Index blocker = -1;
      for (Index a = 0; a < count(); ++a) {
        const Index i = free_[a];
        const double speed = -sign * change[a];
        if (std::abs(speed) < 1e-13) continue;
        const double room = ((speed > 0 ? high(i) : low(i)) - dual_[i]) / speed;
        if (room < distance) {
          distance = std::max(room, 0.0);
          blocker = a;
        }
      }
      if (std::isinf(distance)) return false;

      for (Index a = 0; a < count(); ++a)
        set(free_[a], dual_[free_[a]] - sign * distance * change[a]);
      set(j, dual_[j] + sign * distance);
      level_ -= sign * distance * level;
      if (blocker < 0) {
        if (to_bound < to_margin) {
          set(j, bound);
        } else {
          append(j, row, pivot);
        }
        return true;
      }
      const Index leaving = free_[blocker];
      set(leaving, sign * change[blocker] < 0 ? high(leaving) : low(leaving));
      remove(blocker);
    }
  }

  void append(Index j, const Vector& row, double pivot) {
    for (Index a = 0; a < count(); ++a) lower_(count(), a) = row[a];
    lower_(count(), count()) = std::sqrt(pivot);
    free_.push_back(j);
    is_free_[j] = 1;
  }

  // Deletes a row of the factor, and rotates what is left back into a triangle.
  void remove(Index place) {
    is_free_[free_[place]] = 0;
    free_.erase(free_.begin() + place);
    for (Index b = 0; b <= count(); ++b) {
      const Index first = std::max(place + 1, b);
      std::copy(lower_.col(b) + first, lower_.col(b) + count() + 1, lower_.col(b) + first - 1);
    }
    for (Index b = place; b < count(); ++b) {
      const double radius = std::hypot(lower_(b, b), lower_(b, b + 1));
      const double c = lower_(b, b) / radius, s = lower_(b, b + 1) / radius;
      for (Index a = b; a < count(); ++a) {
        const double left = lower_(a, b), right = lower_(a, b + 1);
        lower_(a, b) = c * left + s * right;
        lower_(a, b + 1) = c * right - s * left;
      }
    }
  }

  static Margin inseparable() {
    Margin margin;
    margin.separable = false;
    return margin;
  }

  // A free dual can end a rounding error away from its bound, where it belongs.
  void snap_to_bounds() {
    double most = 0;
    for (const double value : dual_) most = std::max(most, std::abs(value));
    for (const Index i : free_) {
      for (const double bound : {low(i), high(i)}) {
        if (std::abs(dual_[i] - bound) <= 1e-12 * most) set(i, bound);
      }
    }
  }

  Margin result() {
    snap_to_bounds();
    Margin margin{true, dual_, level_};
    double total = 0, hinge = 0, least = HUGE_VAL;
    Vector scores(k_.rows());
    parallel_each(k_.rows(), k_.largest_rank(), [&](Index i) { scores[i] = k_.score(i); });
    if (intercept_) margin.level = middle_level(scores);
    for (Index i = 0; i < k_.rows(); ++i) {
      const double reach = y_[i] * (scores[i] + margin.level);
      margin.squared_norm += dual_[i] * scores[i];
      total += std::abs(dual_[i]);
      hinge += std::max(0.0, 1 - reach);
      least = std::min(least, reach);
    }
    const double half = margin.squared_norm / 2;
    const double primal = std::isinf(cost_) ? half / (least * least) : half + cost_ * hinge;
    margin.gap = std::max(0.0, (primal - (total - half)) / primal);
    return margin;
  }

  // If every dual is at a bound, a range of levels is optimal. Its middle does not depend on the
  // order of the rows.
  double middle_level(const Vector& scores) const {
    double below = -HUGE_VAL, above = HUGE_VAL;
    for (Index i = 0; i < k_.rows(); ++i) {
      if (dual_[i] < high(i)) below = std::max(below, y_[i] - scores[i]);
      if (dual_[i] > low(i)) above = std::min(above, y_[i] - scores[i]);
    }
    return (below + above) / 2;
  }

  InnerProducts k_;
  const double* y_;
  double cost_;
  bool intercept_;
  Vector dual_;
  std::vector<char> is_free_;
  Indices free_;
  Matrix lower_;
  double level_ = 0;
  double largest_ = 0;
  double constant_ = 0;
};

}  // namespace

Margin max_margin(InnerProducts products, const double* targets, double cost, bool intercept) {
  return ActiveSet(std::move(products), targets, cost, intercept).solve_all();
}

}  // namespace interpolearn
