// Small factors and solves, on Eigen. Only kernels_table.h includes this.
#pragma once

#include "linalg/kernels_products.h"
// After that, which configures Eigen.
#include <Eigen/Cholesky>

namespace interpolearn::INTERPOLEARN_ISA {
namespace {

void round_to_single(const double* from, float* to, Index size) {
  Eigen::Map<Eigen::VectorXf>(to, size) =
      Eigen::Map<const Eigen::VectorXd>(from, size).cast<float>();
}

void solve(Solve kind, ConstView lower, MatrixView b) {
  const Input factor = in(lower);
  Output target = out(b);
  if (kind == Solve::kLeft) {
    factor.triangularView<Eigen::Lower>().solveInPlace(target);
  } else if (kind == Solve::kLeftTransposed) {
    factor.transpose().triangularView<Eigen::Upper>().solveInPlace(target);
  } else {
    factor.transpose().triangularView<Eigen::Upper>().solveInPlace<Eigen::OnTheRight>(target);
  }
}

bool cholesky(MatrixView a) {
  Output target = out(a);
  return Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>>(target).info() == Eigen::Success;
}

}  // namespace
}  // namespace interpolearn::INTERPOLEARN_ISA
