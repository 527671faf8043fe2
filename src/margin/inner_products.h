#pragma once

#include "linalg/products.h"
#include "support/matrix.h"

namespace interpolearn {

// The rows' inner products K, and the scores Kv of a dual vector v. It holds either K itself, or
// a column of features for each row, which is smaller when the rows are many.
class InnerProducts {
 public:
  InnerProducts(ConstView columns, bool features)
      : columns_(columns), features_(features), state_(columns.rows) {}

  Index rows() const { return columns_.cols; }
  Index largest_rank() const { return columns_.rows; }
  bool has_features() const { return features_; }
  ConstView features() const { return columns_; }

  double operator()(Index i, Index j) const {
    return features_ ? dot(columns_.col(i), columns_.col(j), columns_.rows) : columns_(i, j);
  }
  double score(Index i) const {
    return keeps_scores_ ? state_[i] : dot(columns_.col(i), state_.data(), columns_.rows);
  }

  // Before any change: makes scores cheap and changes dear, if K itself is held.
  void keep_scores() { keeps_scores_ = !features_; }

  void add(Index i, double change) {
    if (features_ || keeps_scores_) {
      axpy(change, columns_.col(i), state_.data(), columns_.rows);
    } else {
      state_[i] += change;
    }
  }
  void reset(const Vector& dual) {
    state_.assign(columns_.rows, 0);
    if (features_)
      return add_product(Form::kAB, 1, columns_, {dual.data(), rows()},
                         {state_.data(), columns_.rows});
    for (Index i = 0; i < rows(); ++i) {
      if (dual[i] != 0) add(i, dual[i]);
    }
  }

 private:
  ConstView columns_;
  bool features_;
  bool keeps_scores_ = false;
  Vector state_;
};

}  // namespace interpolearn
