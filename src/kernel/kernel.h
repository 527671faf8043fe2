#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "kernel/activation.h"
#include "support/matrix.h"

namespace interpolearn {

// A kernel between the rows of two matrices, ready to give any tile of its matrix.
class Tiles {
 public:
  static constexpr Index kSide = 128;

  virtual ~Tiles() = default;

  // From row i and column j, which are multiples of kSide, into a padded matrix.
  virtual void fill(Index i, Index j, MatrixView out) const = 0;
};

// The matrices must outlive the result.
using Kernel = std::function<std::unique_ptr<Tiles>(ConstView x, ConstView z)>;

// (scale x'z + offset)^degree, with x and z taken from `centre` if that is not empty.
Kernel polynomial_kernel(int degree, double scale, double offset, Vector centre);

// Matern's, for a smoothness of 1/2, 3/2, 5/2 or infinity; for any other, `profile` maps the
// squared distance in bandwidths.
Kernel radial_kernel(double smoothness, double bandwidth, HostMap profile);

// Of an infinite centered forest on the box whose lower and upper ends are the rows of `domain`.
Kernel centered_forest_kernel(Index depth, ConstView domain);

// z holds kernel values, with a column for each row of x.
Kernel precomputed_kernel();

Kernel host_kernel(std::function<void(ConstView x, ConstView z, MatrixView out)> evaluate);
Kernel constant_kernel(double value);
Kernel combined_kernel(bool product, Kernel first, Kernel second);

// If x and z are the same memory, only the lower half is computed, and then perhaps `mirrored`.
void fill_kernel_matrix(const Kernel& kernel, ConstView x, ConstView z, MatrixView out,
                        bool mirrored = true);

// K(z, x) times the coefficients, a tile at a time.
Matrix kernel_times(const Kernel& kernel, ConstView x, ConstView z, ConstView coefficients);

Vector kernel_diagonal(const Kernel& kernel, ConstView x);

}  // namespace interpolearn
