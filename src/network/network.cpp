#include "network/network.h"

#include <algorithm>

#include "linalg/products.h"
#include "support/parallel.h"

namespace interpolearn {

namespace {

void multiply_each(ConstView by, MatrixView a) {
  for (Index j = 0; j < a.cols; ++j) kernels().scale_each(by.col(j), a.col(j), a.rows);
}

}  // namespace

Index Network::offset(Index layer) const {
  Index total = 0;
  for (Index l = 0; l < layer; ++l) total += (sizes[l] + 1) * sizes[l + 1];
  return total;
}

Pass::Pass(const Network& network, Index capacity) : network_(network) {
  for (Index l = 0; l < network.layers(); ++l) {
    inputs_.emplace_back(capacity, network.sizes[l] + 1);
    std::fill_n(inputs_[l].col(network.sizes[l]), capacity,
                network.bias_scales[l] / network.weight_scales[l]);
    deltas_.emplace_back(capacity, network.sizes[l + 1]);
    if (l > 0) slopes_.emplace_back(capacity, network.sizes[l]);
  }
}

MatrixView Pass::forward(const double* theta, ConstView x, const double* kinks) {
  rows_ = x.rows;
  copy(x, inputs(0).col_range(0, x.cols));
  const bool frozen = kinks != nullptr && network_.activation.kind == Activation::kLeaky;
  if (frozen) propagate(kinks, false);
  return propagate(theta, frozen);
}

MatrixView Pass::propagate(const double* theta, bool keep_slopes) {
  const Activation& activation = network_.activation;
  for (Index l = 0;; ++l) {
    const bool last = l + 1 == network_.layers();
    const MatrixView sums = last ? deltas(l) : inputs(l + 1).col_range(0, network_.sizes[l + 1]);
    fill(sums, 0);
    add_product(Form::kAB, network_.weight_scales[l], inputs(l), network_.weights(theta, l), sums);
    if (last) return sums;
    const MatrixView slopes = slopes_[l].row_range(0, rows_);
    if (!keep_slopes) {
      copy(sums, slopes);
      activation.differentiate(slopes);
    }
    if (activation.kind == Activation::kLeaky) {
      multiply_each(slopes, sums);
    } else {
      activation.apply(sums);
    }
  }
}

void Pass::backward(const double* theta) {
  for (Index l = network_.layers() - 1; l > 0; --l) {
    fill(deltas(l - 1), 0);
    add_product(Form::kABt, network_.weight_scales[l], deltas(l),
                network_.weights(theta, l).row_range(0, network_.sizes[l]), deltas(l - 1));
    multiply_each(slopes_[l - 1], deltas(l - 1));
  }
}

void Pass::add_gradient(double scale, double* gradient) const {
  for (Index l = 0; l < network_.layers(); ++l) {
    add_product(Form::kAtB, scale * network_.weight_scales[l], inputs(l), deltas(l),
                network_.weights(gradient, l));
  }
}

Matrix network_outputs(const Network& network, const double* theta, ConstView x) {
  Matrix outputs(x.rows, network.sizes.back());
  parallel_ranges(x.rows, 4 * Pass::kTile, [&](Index first, Index count) {
    Pass pass(network, std::min(count, Pass::kTile));
    for (Index i = first; i < first + count; i += Pass::kTile) {
      const Index rows = std::min(Pass::kTile, first + count - i);
      copy(pass.forward(theta, x.row_range(i, rows)), outputs.row_range(i, rows));
    }
  });
  return outputs;
}

// A layer's gradient is the outer product of its inputs and its deltas, so the inner product of
// two is the product of two inner products.
Matrix tangent_kernel(const Network& network, const double* theta, ConstView x,
                      const Indices& outputs, Index split) {
  Pass pass(network, x.rows);
  const MatrixView seeds = pass.forward(theta, x);
  fill(seeds, 0);
  for (Index i = 0; i < x.rows; ++i) seeds(i, outputs[i]) = 1;
  pass.backward(theta);
  const auto pairs = [&](ConstView a) {
    return product(Form::kABt, a.row_range(0, split), a.corner(split, 0));
  };
  Matrix kernel = Matrix::zeros(split, x.rows - split);
  for (Index l = 0; l < network.layers(); ++l) {
    const Matrix term = pairs(pass.inputs(l));
    multiply_each(pairs(pass.deltas(l)), term);
    add(network.weight_scales[l] * network.weight_scales[l], term, kernel);
  }
  return kernel;
}

}  // namespace interpolearn
