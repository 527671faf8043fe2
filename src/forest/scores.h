#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "forest/leaves.h"
#include "forest/sample.h"
#include "forest/tree.h"
#include "support/matrix.h"
#include "support/parallel.h"

// How a cut of one node is scored: by the fall in the weighted sum of squares, which for classes
// is the Gini criterion. Each kind of score has:
//   prepare(rows, count, sample): false if the node is pure;
//   squares(): the node's sum of squares, in unit()^2;
//   deposit(entry(row), bin): adds a row to a bin of width() numbers;
//   a Scan, which moves rows, or the contents of a bin, to the left side, and scores the cut there.
namespace interpolearn {

// With very unequal weights, what is left of the total can round to nothing.
inline double remaining(double total, double left) { return std::max(total - left, total * 1e-14); }

// For numbers. `Outputs` is their count, or 0 if that is known only at run time.
template <Index Outputs>
class NumberScore {
 public:
  static constexpr bool kSingle = Outputs == 1;

  explicit NumberScore(const Outcome& outcome)
      : y_(outcome.y), unit_(range_unit(y_)), centred_(y_.rows * outputs()) {}

  Index outputs() const { return kSingle ? 1 : y_.cols; }
  Index width() const { return outputs() + 1; }
  double unit() const { return unit_; }
  double squares() const { return squares_; }
  double mass() const { return mass_; }

  // Weight times the distance from the node's mean. Centring each node anew keeps the digits.
  const double* centred() const { return centred_.data(); }

  bool prepare(const Row* rows, Index count, const Sample& sample) {
    weights_ = sample.weighted() ? sample.weights.data() : nullptr;
    mass_ = sample.mass(rows, count);
    squares_ = 0;
    for (Index k = 0; k < outputs(); ++k) {
      const double* y = y_.col(k);
      const double unit = unit_, origin = y[*rows] * unit;
      const auto offset = [=](Index i) { return y[rows[i]] * unit - origin; };
      const double mean =
          parallel_sum(count, [&](Index i) { return weight(rows[i]) * offset(i); }) / mass_;
      squares_ += parallel_sum(count, [&](Index i) {
        const double distance = offset(i) - mean;
        return distance * (centred_[rows[i] * outputs() + k] = weight(rows[i]) * distance);
      });
    }
    return squares_ > 0;
  }

  static Row entry(Row row) { return row; }
  void deposit(Row row, double* bin) const {
    for (Index k = 0; k < outputs(); ++k) bin[k] += centred_[row * outputs() + k];
    bin[outputs()] += weight(row);
  }

  class Scan {
   public:
    Scan(const NumberScore& score, double* scratch) : score_(score), sums_(scratch) {
      if (!kSingle) std::fill_n(sums_, score.outputs(), 0.0);
    }
    void add(Row row) { move(&score_.centred_[row * score_.outputs()], score_.weight(row)); }
    void absorb(double* bin) {
      move(bin, bin[score_.outputs()]);
      std::fill_n(bin, score_.width(), 0.0);
    }
    double score() const {
      double squares = first_ * first_;
      for (Index k = 1; k < score_.outputs(); ++k) squares += sums_[k] * sums_[k];
      return squares * score_.mass_ / (mass_ * remaining(score_.mass_, mass_));
    }

   private:
    void move(const double* values, double mass) {
      first_ += values[0];
      for (Index k = 1; k < score_.outputs(); ++k) sums_[k] += values[k];
      mass_ += mass;
    }

    const NumberScore& score_;
    double* sums_;
    double first_ = 0;  // apart from the other sums, so that it can stay in a register
    double mass_ = 0;
  };

 private:
  double weight(Row row) const { return weights_ != nullptr ? weights_[row] : 1; }

  ConstView y_;
  double unit_;
  Vector centred_;
  const double* weights_ = nullptr;
  double mass_ = 0;
  double squares_ = 0;
};

// For three or more classes. Only those present in the node take up room in a bin.
class ClassScore {
 public:
  static constexpr bool kSingle = false;

  explicit ClassScore(const Outcome& outcome)
      : classes_(outcome.classes), places_(outcome.y.rows), place_of_class_(outcome.y.cols) {}

  Index width() const { return length(totals_); }
  static double unit() { return 1; }
  double squares() const { return mass_ - total_squares_ / mass_; }

  bool prepare(const Row* rows, Index count, const Sample& sample) {
    weights_ = sample.weighted() ? sample.weights.data() : nullptr;
    std::fill(place_of_class_.begin(), place_of_class_.end(), -1);
    totals_.clear();
    for (Index i = 0; i < count; ++i) {
      int& place = place_of_class_[classes_[rows[i]]];
      if (place < 0) {
        place = static_cast<int>(totals_.size());
        totals_.push_back(0);
      }
      places_[rows[i]] = place;
      totals_[place] += weight(rows[i]);
    }
    mass_ = total_squares_ = 0;
    for (const double total : totals_) {
      mass_ += total;
      total_squares_ += total * total;
    }
    return totals_.size() > 1;
  }

  std::pair<int, double> entry(Row row) const { return {places_[row], weight(row)}; }
  static void deposit(std::pair<int, double> entry, double* bin) {
    bin[entry.first] += entry.second;
  }

  class Scan {
   public:
    Scan(const ClassScore& score, double* scratch)
        : score_(score), left_(scratch), right_squares_(score.total_squares_) {
      std::fill_n(left_, score.width(), 0.0);
    }
    void add(Row row) { move(score_.places_[row], score_.weight(row)); }
    void absorb(double* bin) {
      for (Index k = 0; k < score_.width(); ++k) move(k, std::exchange(bin[k], 0.0));
    }
    double score() const {
      const double right = remaining(score_.mass_, mass_);
      return left_squares_ / mass_ + std::min(right_squares_ / right, right) -
             score_.total_squares_ / score_.mass_;
    }

   private:
    void move(Index place, double weight) {
      const double step = 2 * left_[place] + weight;
      left_squares_ += weight * step;
      right_squares_ += weight * (step - 2 * score_.totals_[place]);
      left_[place] += weight;
      mass_ += weight;
    }

    const ClassScore& score_;
    double* left_;
    double left_squares_ = 0;
    double right_squares_;
    double mass_ = 0;
  };

 private:
  double weight(Row row) const { return weights_ != nullptr ? weights_[row] : 1; }

  const int* classes_;
  std::vector<int> places_;
  std::vector<int> place_of_class_;
  Vector totals_;
  const double* weights_ = nullptr;
  double mass_ = 0;
  double total_squares_ = 0;
};

}  // namespace interpolearn
