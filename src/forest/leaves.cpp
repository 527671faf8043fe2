#include "forest/leaves.h"

#include <algorithm>
#include <cmath>

#include "support/parallel.h"

namespace interpolearn {

bool Leaves::is_pure(const Row* rows, Index count) const {
  const auto all_equal = [&](const auto* values) {
    return std::all_of(rows + 1, rows + count,
                       [&](Row row) { return values[row] == values[*rows]; });
  };
  if (outcome_.classes != nullptr) return all_equal(outcome_.classes);
  for (Index k = 0; k < outcome_.y.cols; ++k) {
    if (!all_equal(outcome_.y.col(k))) return false;
  }
  return true;
}

double Leaves::offsets(const Row* rows, Index count, const Sample& sample, Row origin,
                       double* out) const {
  const ConstView y = outcome_.y;
  const double mass = sample.mass(rows, count);
  if (outcome_.classes != nullptr) {
    std::fill_n(out, y.cols, 0.0);
    for (Index i = 0; i < count; ++i) out[outcome_.classes[rows[i]]] += sample.weight(rows[i]);
    for (Index k = 0; k < y.cols; ++k) out[k] /= mass;
    return mass;
  }
  for (Index k = 0; k < y.cols; ++k) {
    const double start = y(origin, k) * unit_;
    const auto term = [&](Index i) {
      return sample.weight(rows[i]) * (y(rows[i], k) * unit_ - start);
    };
    out[k] = parallel_sum(count, term) / mass;
  }
  return mass;
}

int Leaves::add(const Row* rows, Index count, const Sample& sample, Vector& values) const {
  const ConstView y = outcome_.y;
  const bool classes = outcome_.classes != nullptr;
  if (sharing_ == Sharing::kPure
          ? is_pure(rows, count)
          : sharing_ == Sharing::kSingleRows && count == 1 && sample.weight(*rows) == 1) {
    return leaf_link(classes ? outcome_.classes[*rows] : Index{*rows});
  }
  const Index stored = length(values);
  values.resize(stored + y.cols + 1);
  values.back() = offsets(rows, count, sample, *rows, &values[stored]);
  for (Index k = 0; k < y.cols && !classes; ++k) {
    values[stored + k] = (y(*rows, k) * unit_ + values[stored + k]) / unit_;
  }
  const Index shared = sharing_ == Sharing::kNone ? 0 : classes ? y.cols : y.rows;
  return leaf_link(shared + stored / (y.cols + 1));
}

double Leaves::gain(const Row* rows, Index left, Index count, const Sample& sample) const {
  const Index outputs = outcome_.y.cols;
  Vector means(2 * outputs);
  const double left_mass = offsets(rows, left, sample, *rows, means.data());
  const double right_mass = offsets(rows + left, count - left, sample, *rows, &means[outputs]);
  double distance = 0;
  for (Index k = 0; k < outputs; ++k) distance += std::pow(means[k] - means[outputs + k], 2);
  return distance * left_mass * right_mass / (left_mass + right_mass);
}

}  // namespace interpolearn
