#pragma once

#include <functional>
#include <vector>

#include "support/matrix.h"

namespace interpolearn {

// The weights of the training rows in one prediction, when few of them count.
class SparseRow {
 public:
  explicit SparseRow(Index size) : weights_(size) {}

  void add(Index place, double weight) {
    if (weight == 0) return;
    if (weights_[place] == 0) places_.push_back(place);
    weights_[place] += weight;
  }
  void scale(double factor) {
    for (const Index place : places_) weights_[place] *= factor;
  }
  void clear() {
    for (const Index place : places_) weights_[place] = 0;
    places_.clear();
    fallback = 0;
  }
  const Indices& places() const { return places_; }
  double operator[](Index place) const { return weights_[place]; }

  double fallback = 0;  // the weight of what is predicted when no row counts

 private:
  Vector weights_;
  Indices places_;
};

// An estimator that averages training outcomes. Each task asks for a weigher of its own, which
// may hold scratch space; a weigher fills a cleared row with the weights of one query.
struct Averager {
  using Weigher = std::function<void(Index query, SparseRow&)>;
  Index queries;
  Index rows;
  std::function<Weigher()> make_weigher;
};

struct SparseMatrix {
  std::vector<int> rows;
  std::vector<int> cols;
  Vector values;
  Vector fallback;  // for each query
};

// Refuses to go on once this many weights would pass the memory limit.
void require_entries(Index count);

SparseMatrix all_weights(const Averager& averager);

// The weights times y, without holding them.
Matrix weighted_means(const Averager& averager, ConstView y, const Vector& fallback);

}  // namespace interpolearn
