#include "risk/growing_inverse.h"

#include <algorithm>
#include <cmath>

#include "linalg/products.h"
#include "linalg/triangular.h"

namespace interpolearn {
namespace {

constexpr Index kBlock = 72;
constexpr double kConditionLimit = 1e9;
// Updates subtract, so their rounding stays at the size the inverse once had.
constexpr double kLargestShrinkage = 1e3;

// Both regimes have one form: as columns arrive, S = base + sign (v_1 v_1' + ... + v_j v_j').
// Up to the square, the v are the columns of the inverse Cholesky factor, and there is no base.
// Beyond it, they come from Woodbury's identity, with sign -1.
class GrowingInverse {
 public:
  GrowingInverse(ConstView a, const Indices& sizes, double shift, const Probe& probe,
                 const MomentSink& sink)
      : a_(a), sizes_(sizes), shift_(shift), probe_(probe), sink_(sink) {}

  void run() {
    const Index few = end_of(a_.rows);
    if (few > 0) {
      const Matrix root = inverse_root(gram(Form::kAtB, a_.col_range(0, sizes_[few - 1])));
      if (root.rows > 0) report(root, 1, few);
    }
    next_ = few;
    if (next_ < length(sizes_)) gram_ = Matrix::zeros(a_.rows, a_.rows);
    while (next_ < length(sizes_)) {
      const bool stale = base_.rows == 0 || fresh_trace_ > kLargestShrinkage * traces_.first;
      // Updating costs 3 rows^2 a column; starting afresh 1, and rows^3 once.
      if (stale || 2 * (sizes_[next_] - columns_) > a_.rows) {
        invert_afresh();
      } else {
        update();
      }
    }
  }

 private:
  // One past the last size that is at most `columns`.
  Index end_of(Index columns) const {
    return std::upper_bound(sizes_.begin(), sizes_.end(), columns) - sizes_.begin();
  }

  bool well_conditioned(const Traces& traces, Index columns) const {
    const double largest = std::pow(std::sqrt(real(a_.rows)) + std::sqrt(real(columns)), 2);
    return traces.first * (largest + shift_) < kConditionLimit &&
           !loses_variance(traces, shift_, largest);
  }

  // E with EE' = (gram + shift)^-1; empty if that is singular.
  Matrix inverse_root(Matrix lower) const {
    for (Index i = 0; i < lower.rows; ++i) lower(i, i) += shift_;
    return cholesky(lower) ? inverse_transpose(lower) : Matrix();
  }

  void invert_afresh() {
    columns_ = sizes_[next_];
    const ConstView arrived = a_.col_range(columns_in_gram_, columns_ - columns_in_gram_);
    add_lower_product(Form::kABt, 1, arrived, arrived, gram_);
    columns_in_gram_ = columns_;
    const Matrix root = inverse_root(Matrix::copy_of(gram_));
    base_ = gram(Form::kABt, root);
    complete_base();
    if (root.rows == 0 || !well_conditioned(traces_, columns_)) {
      base_ = Matrix();
      ++next_;
      return;
    }
    fresh_trace_ = traces_.first;
    report(root.col_range(0, 0), -1, next_ + 1);
  }

  void update() {
    const ConstView arrived = a_.col_range(columns_, std::min(kBlock, sizes_.back() - columns_));
    const Matrix v = product(Form::kAB, base_, arrived);
    const Matrix capacitance = Matrix::identity(arrived.cols);
    add_lower_product(Form::kAtB, 1, arrived, v, capacitance);
    if (!cholesky(capacitance)) return invert_afresh();
    solve(Solve::kRightTransposed, capacitance, v);
    report(v, -1, end_of(columns_ + arrived.cols));
    add_lower_product(Form::kABt, -1, v, v, base_);
    complete_base();
    columns_ += arrived.cols;
  }

  void complete_base() {
    mirror_lower(base_);
    traces_ = {0, shift_ > 0 ? sum_of_squares(base_) : 0};
    for (Index i = 0; i < base_.rows; ++i) traces_.first += base_(i, i);
  }

  // The traces after 0, 1, ... of the v.
  std::vector<Traces> running_traces(ConstView v, double sign) const {
    std::vector<Traces> running(v.cols + 1, traces_);
    const Matrix overlaps = shift_ > 0 ? gram(Form::kAtB, v) : Matrix();
    const Matrix moved = shift_ > 0 && base_.rows > 0 ? product(Form::kAB, base_, v) : Matrix();
    for (Index j = 0; j < v.cols; ++j) {
      const double square = dot(v.col(j), v.col(j), v.rows);
      running[j + 1].first = running[j].first + sign * square;
      if (shift_ == 0) continue;
      double cross = moved.rows > 0 ? sign * dot(v.col(j), moved.col(j), v.rows) : 0;
      for (Index i = 0; i < j; ++i) cross += overlaps(j, i) * overlaps(j, i);
      running[j + 1].second = running[j].second + 2 * cross + square * square;
    }
    return running;
  }

  // Reports the sizes from the next one up to `end`.
  void report(ConstView v, double sign, Index end) {
    const Matrix probes = Matrix::zeros(v.rows, end - next_);
    for (Index k = 0; k < probes.cols; ++k) probe_(sizes_[next_ + k], probes.col(k));
    const Matrix weights = product(Form::kAtB, v, probes);
    for (Index k = 0; k < probes.cols; ++k) {
      std::fill(weights.col(k) + sizes_[next_ + k] - columns_, weights.col(k) + v.cols, 0.0);
    }
    const Matrix solved = Matrix::zeros(probes.rows, probes.cols);
    add_product(Form::kAB, sign, v, weights, solved);
    if (base_.rows > 0) add_product(Form::kAB, 1, base_, probes, solved);

    const std::vector<Traces> traces = running_traces(v, sign);
    for (Index k = 0; k < probes.cols; ++k, ++next_) {
      const Traces& now = traces[sizes_[next_] - columns_];
      if (!well_conditioned(now, sizes_[next_])) continue;
      sink_(next_, {now, dot(probes.col(k), solved.col(k), v.rows),
                    dot(solved.col(k), solved.col(k), v.rows)});
    }
  }

  ConstView a_;
  const Indices& sizes_;
  double shift_;
  const Probe& probe_;
  const MomentSink& sink_;

  Index next_ = 0;  // the first size not yet reported
  Matrix base_;     // the inverse at columns_
  Index columns_ = 0;
  Traces traces_;  // of the base
  double fresh_trace_ = 0;
  Matrix gram_;
  Index columns_in_gram_ = 0;
};

}  // namespace

void follow_growing_inverse(ConstView a, const Indices& sizes, double shift, const Probe& probe,
                            const MomentSink& sink) {
  GrowingInverse(a, sizes, shift, probe, sink).run();
}

}  // namespace interpolearn
