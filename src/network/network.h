#pragma once

#include <vector>

#include "kernel/activation.h"
#include "support/matrix.h"

namespace interpolearn {

// Layer l maps a to weight_scales[l] a W + bias_scales[l] b. The parameters are each layer's W,
// with b as a further row, by columns.
struct Network {
  Indices sizes;  // from the inputs to the outputs
  Vector weight_scales;
  Vector bias_scales;
  Activation activation;

  Index layers() const { return length(sizes) - 1; }
  Index offset(Index layer) const;
  Index parameters() const { return offset(layers()); }

  template <class T>
  View<T> weights(T* theta, Index layer) const {
    return {theta + offset(layer), sizes[layer] + 1, sizes[layer + 1]};
  }
};

// Forward and backward passes over at most `capacity` rows.
class Pass {
 public:
  // Few enough rows that a wide layer stays in the cache.
  static constexpr Index kTile = 64;

  Pass(const Network& network, Index capacity);

  // Gives the outputs. With `kinks`, a piecewise linear unit stays on the piece that it has at
  // those parameters, so that differences of gradients are smooth.
  MatrixView forward(const double* theta, ConstView x, const double* kinks = nullptr);

  // Once the caller has overwritten the outputs with the derivatives of something in them, gives
  // each layer its `deltas`.
  void backward(const double* theta);

  void add_gradient(double scale, double* gradient) const;

  // With a last column that stands for the bias.
  MatrixView inputs(Index layer) const { return inputs_[layer].row_range(0, rows_); }
  MatrixView deltas(Index layer) const { return deltas_[layer].row_range(0, rows_); }

 private:
  MatrixView propagate(const double* theta, bool keep_slopes);

  const Network& network_;
  Index rows_ = 0;
  std::vector<Matrix> inputs_;
  std::vector<Matrix> slopes_;
  std::vector<Matrix> deltas_;
};

Matrix network_outputs(const Network& network, const double* theta, ConstView x);

// The inner products of the gradients of the first `split` rows with those of the others. Each
// row says which output it stands for.
Matrix tangent_kernel(const Network& network, const double* theta, ConstView x,
                      const Indices& outputs, Index split);

}  // namespace interpolearn
