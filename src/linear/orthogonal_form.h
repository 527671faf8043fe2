#pragma once

#include "linalg/qr.h"
#include "linear/design.h"
#include "support/matrix.h"

namespace interpolearn {

// Z = U T V', where U and V have orthonormal columns and T is triangular and invertible.
// The rank is decided with each column measured in its own rounding error, so that it does not
// depend on units. T is built from the unscaled columns, since scaling changes a minimum norm.
class OrthogonalForm {
 public:
  explicit OrthogonalForm(const Design& design);

  Index rank() const { return lower_.rows; }

  // How far rounding can have turned the range of U, as an angle.
  double range_error() const { return range_error_; }

  Matrix u_times(ConstView b) const;
  Matrix u_transposed_times(ConstView b) const;
  Matrix v_times(ConstView b) const;
  Matrix v_transposed_times(ConstView b) const;

  Matrix t() const;
  Matrix t_inverse_transposed() const;
  void solve_t(MatrixView b) const;
  void solve_t_transposed(MatrixView b) const;

 private:
  void decompose_tall(ConstView z, const Vector& noise);
  void decompose_wide(ConstView z, const Vector& noise);
  void grade(ConstView z, const Vector& noise);
  void truncate(Matrix basis);
  void take_row_space(Qr of_transposed);
  bool t_is_lower() const { return !right_reflectors_.empty(); }

  Indices order_;  // of the columns, largest first, which keeps the small ones accurate
  Matrix left_reflectors_;
  Matrix left_basis_;
  std::vector<Matrix> right_reflectors_;
  Matrix lower_;
  bool tall_;               // U starts with left_reflectors_
  bool truncated_ = false;  // U ends with left_basis_
  double range_error_ = 0;
};

}  // namespace interpolearn
