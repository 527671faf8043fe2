// Matrix products, on Eigen. Only an instruction set's unit includes this.
#pragma once

#define EIGEN_DONT_PARALLELIZE
#include <Eigen/Core>

#include "linalg/kernels.h"

namespace interpolearn::INTERPOLEARN_ISA {
namespace {

using Strided = Eigen::OuterStride<>;
using Input = Eigen::Map<const Eigen::MatrixXd, Eigen::Unaligned, Strided>;
using Output = Eigen::Map<Eigen::MatrixXd, Eigen::Unaligned, Strided>;

Input in(ConstView a) { return {a.data, a.rows, a.cols, Strided(a.stride)}; }
Output out(MatrixView a) { return {a.data, a.rows, a.cols, Strided(a.stride)}; }

void multiply(Form form, double alpha, ConstView a, ConstView b, MatrixView c) {
  if (form == Form::kAB) {
    out(c).noalias() += alpha * in(a)*in(b);
  } else if (form == Form::kAtB) {
    out(c).noalias() += alpha * in(a).transpose() * in(b);
  } else {
    out(c).noalias() += alpha * in(a)*in(b).transpose();
  }
}

void multiply_lower(Form form, double alpha, ConstView a, ConstView b, MatrixView c) {
  Output target = out(c);
  if (form == Form::kAtB) {
    target.triangularView<Eigen::Lower>() += alpha * in(a).transpose() * in(b);
  } else {
    target.triangularView<Eigen::Lower>() += alpha * in(a)*in(b).transpose();
  }
}

void multiply_single(View<const float> a, View<const float> b, MatrixView c) {
  using Singles = Eigen::Map<const Eigen::MatrixXf, Eigen::Unaligned, Strided>;
  const Singles left(a.data, a.rows, a.cols, Strided(a.stride));
  const Singles right(b.data, b.rows, b.cols, Strided(b.stride));
  Eigen::MatrixXf sums = Eigen::MatrixXf::Zero(a.rows, b.rows);
  if (a.data == b.data) {
    sums.triangularView<Eigen::Lower>() += left * right.transpose();
  } else {
    sums.noalias() += left * right.transpose();
  }
  out(c) += sums.topLeftCorner(c.rows, c.cols).cast<double>();
}

}  // namespace
}  // namespace interpolearn::INTERPOLEARN_ISA
