#include "kernel/kernel.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "forest/dyadic.h"
#include "linalg/distances.h"
#include "linalg/points.h"
#include "linalg/products.h"
#include "support/error.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

template <class Fill>
class TilesOf final : public Tiles {
 public:
  explicit TilesOf(Fill fill) : fill_(std::move(fill)) {}
  void fill(Index i, Index j, MatrixView out) const override { fill_(i, j, out); }

 private:
  Fill fill_;
};

template <class Fill>
std::unique_ptr<Tiles> tiles_of(Fill fill) {
  return std::make_unique<TilesOf<Fill>>(std::move(fill));
}

template <class Change>
void change_entries(MatrixView out, const Change& change) {
  for (Index j = 0; j < out.cols; ++j) {
    for (Index i = 0; i < out.rows; ++i) out(i, j) = change(i, j);
  }
}

double whole_power(double base, int exponent) {
  double result = 1;
  for (; exponent > 0; exponent /= 2, base *= base) result *= exponent % 2 == 1 ? base : 1;
  return result;
}

void require_finite(ConstView tile) {
  for (Index j = 0; j < tile.cols; ++j) {
    if (std::isfinite(norm(tile.col(j), tile.rows))) continue;
    throw Error("data", "The kernel is not finite on these rows: rescale the predictors.");
  }
}

Index side_from(Index first, Index size) { return std::min(Tiles::kSide, size - first); }

}  // namespace

Kernel polynomial_kernel(int degree, double scale, double offset, Vector centre) {
  return [=, centre = std::move(centre)](ConstView x, ConstView z) {
    require_intact(centre.empty() || length(centre) == x.cols);
    return tiles_of([=, xs = Points(x, 1, centre), zs = Points(z, 1, centre)](Index i, Index j,
                                                                              MatrixView out) {
      inner_products(xs, i, zs, j, out);
      change_entries(
          out, [&](Index a, Index b) { return whole_power(scale * out(a, b) + offset, degree); });
    });
  };
}

Kernel radial_kernel(double smoothness, double bandwidth, HostMap profile) {
  return [=, profile = std::move(profile)](ConstView x, ConstView z) {
    require_intact(bandwidth > 0 && std::isfinite(bandwidth));
    // An exact change of units keeps the squares within range.
    const bool extreme = std::abs(std::ilogb(bandwidth)) > 200;
    const double unit = extreme ? std::ldexp(1.0, -std::max(std::ilogb(bandwidth), -1000)) : 1;
    const double inverse = 1 / (bandwidth * unit) / (bandwidth * unit);
    const Function matern = smoothness == 0.5   ? Function::kMatern1
                            : smoothness == 1.5 ? Function::kMatern3
                                                : Function::kMatern5;
    return tiles_of([=, distances = Distances(x, z, unit)](Index i, Index j, MatrixView out) {
      distances.fill(i, j, out);
      if (profile) {
        change_entries(out, [&](Index a, Index b) { return inverse * out(a, b); });
        return profile(out);
      }
      for (Index k = 0; k < out.cols; ++k) {
        if (std::isinf(smoothness)) {
          kernels().map(Function::kExp, -inverse / 2, out.col(k), out.rows);
        } else {
          kernels().map(matern, 2 * smoothness * inverse, out.col(k), out.rows);
        }
      }
    });
  };
}

Kernel centered_forest_kernel(Index depth, ConstView domain) {
  return [=](ConstView x, ConstView z) {
    require_intact(domain.rows == 2 && domain.cols == x.cols && depth >= 0 && depth <= 128);
    const auto codes = [&](ConstView rows) { return Codes(to_unit_cube(rows, domain)); };
    return tiles_of([depth, xs = codes(x), zs = codes(z)](Index i, Index j, MatrixView out) {
      CenteredKernel shared(xs.dimension(), depth);
      change_entries(out, [&](Index a, Index b) { return shared(xs[i + a], zs[j + b]); });
    });
  };
}

Kernel precomputed_kernel() {
  return [](ConstView x, ConstView z) {
    require_intact(z.cols == x.rows);
    return tiles_of([z](Index i, Index j, MatrixView out) {
      transpose(z.block(j, i, out.cols, out.rows), out);
    });
  };
}

Kernel host_kernel(std::function<void(ConstView, ConstView, MatrixView)> evaluate) {
  return [evaluate = std::move(evaluate)](ConstView x, ConstView z) {
    return tiles_of([=](Index i, Index j, MatrixView out) {
      evaluate(x.row_range(i, out.rows), z.row_range(j, out.cols), out);
    });
  };
}

Kernel constant_kernel(double value) {
  return [value](ConstView /*x*/, ConstView /*z*/) {
    return tiles_of([value](Index /*i*/, Index /*j*/, MatrixView out) { fill(out, value); });
  };
}

Kernel combined_kernel(bool product, Kernel first, Kernel second) {
  return [product, first = std::move(first), second = std::move(second)](ConstView x, ConstView z) {
    return tiles_of(
        [product, one = first(x, z), two = second(x, z)](Index i, Index j, MatrixView out) {
          const Matrix other = padded_matrix(out.rows, out.cols);
          one->fill(i, j, out);
          two->fill(i, j, other);
          change_entries(out, [&](Index a, Index b) {
            return product ? out(a, b) * other(a, b) : out(a, b) + other(a, b);
          });
        });
  };
}

void fill_kernel_matrix(const Kernel& kernel, ConstView x, ConstView z, MatrixView out,
                        bool mirrored) {
  const bool symmetric = are_same(x, z);
  const std::unique_ptr<Tiles> tiles = kernel(x, z);
  const Index down = ceil_div(x.rows, Tiles::kSide);
  parallel_each(down * ceil_div(z.rows, Tiles::kSide),
                Tiles::kSide * Tiles::kSide * (2 + x.cols / 8), [&](Index t) {
                  const Index i = t % down * Tiles::kSide;
                  const Index j = t / down * Tiles::kSide;
                  if (symmetric && i < j) return;
                  const Matrix tile = padded_matrix(side_from(i, x.rows), side_from(j, z.rows));
                  tiles->fill(i, j, tile);
                  require_finite(tile);
                  if (symmetric && i == j) mirror_lower(tile);
                  copy(tile, out.block(i, j, tile.rows, tile.cols));
                  if (symmetric && mirrored && i > j)
                    transpose(tile, out.block(j, i, tile.cols, tile.rows));
                });
}

Matrix kernel_times(const Kernel& kernel, ConstView x, ConstView z, ConstView coefficients) {
  const std::unique_ptr<Tiles> tiles = kernel(x, z);
  Matrix result = Matrix::zeros(z.rows, coefficients.cols);
  parallel_ranges(z.rows, Tiles::kSide, [&](Index j, Index count) {
    const Matrix room = padded_matrix(Tiles::kSide, count);
    for (Index i = 0; i < x.rows; i += Tiles::kSide) {
      const MatrixView tile = room.row_range(0, side_from(i, x.rows));
      tiles->fill(i, j, tile);
      add_product(Form::kAtB, 1, tile, coefficients.row_range(i, tile.rows),
                  result.row_range(j, count));
    }
  });
  require_finite(result);
  return result;
}

Vector kernel_diagonal(const Kernel& kernel, ConstView x) {
  const std::unique_ptr<Tiles> tiles = kernel(x, x);
  Vector diagonal(x.rows);
  parallel_ranges(x.rows, Tiles::kSide, [&](Index first, Index count) {
    const Matrix tile = padded_matrix(count, count);
    tiles->fill(first, first, tile);
    for (Index i = 0; i < count; ++i) diagonal[first + i] = tile(i, i);
  });
  return diagonal;
}

}  // namespace interpolearn
