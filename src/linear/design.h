#pragma once

#include "support/matrix.h"

namespace interpolearn {

// A larger shift changes no result, and its square must not overflow.
constexpr double kLargestShift = 1e150;

struct DesignOptions {
  bool intercept = true;
  bool standardize = false;
};

// Removes an intercept by construction. Centring n rows leaves n numbers with one exact
// dependency that rounding turns into a false singular value. Helmert's orthonormal contrasts H'
// leave n - 1 instead, and the first t contrasts involve the first t + 1 rows only.
class Contrasts {
 public:
  Contrasts(Index rows, bool intercept);

  Index rows() const { return rows_; }
  Index size() const { return rows_ - (intercept_ ? 1 : 0); }
  bool intercept() const { return intercept_; }

  // The mean of a column, as a rounded part and the remainder. Both are 0 with no intercept.
  struct Mean {
    double centre = 0;
    double remainder = 0;
  };
  // `contrasts` may be the column itself.
  Mean reduce(const double* column, double* contrasts) const;

  Matrix reduce(ConstView columns) const;  // H'y
  Matrix expand(Matrix contrasts) const;   // Hz

  // The lower triangle of H'KH, in the leading corner of the symmetric K. Gives the means of its
  // columns too.
  void reduce_both_sides(MatrixView square, double* means) const;

  // From a column of weights on the contrasts to a row of weights on y.
  Matrix smoother(Matrix weights) const;

 private:
  Index rows_;
  bool intercept_;
  Vector inverse_counts_;
  Vector weights_;
};

// The predictors as the solvers see them: Z = H'X diag(units), without the constant columns.
struct Design {
  Design(ConstView x, DesignOptions options);

  // From columns that are in contrasts already, and exact.
  Design(Contrasts of_rows, Matrix reduced);

  // Whether ZZ' is the smaller Gram matrix.
  bool is_wide() const { return z.cols >= z.rows; }

  // How many columns of Z come from the first `count` of X.
  Index kept_among(Index count) const;

  // The shift of the Gram matrix of Z that stands for the ridge penalty lambda.
  double shift(double lambda) const;
  Vector shifts(Vector lambdas) const;

  // Coefficients of Z as coefficients of X, written to the leading rows of a zeroed `target`.
  void restore(ConstView coefficients, MatrixView target) const;

  Contrasts contrasts;
  Matrix z;
  std::vector<Contrasts::Mean> means;  // of every column of X
  Indices kept;                        // the column of X behind each column of Z
  Vector units;
  Vector norms;
  Vector noise;  // how far rounding alone can move each column of Z
  double common_unit = 1;
};

}  // namespace interpolearn
