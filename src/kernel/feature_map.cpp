#include "kernel/feature_map.h"

#include <algorithm>
#include <cmath>

#include "linalg/products.h"
#include "support/error.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

// A column for each feature: its weights, then its phase.
Matrix draw_weights(const FeatureMap& map, Index dimension, Index first, Index count) {
  Matrix weights(dimension + 1, count);
  parallel_each(count, 4 * dimension, [&](Index j) {
    Stream stream(map.key.child(first + j));
    double* w = weights.col(j);
    w[dimension] = 4 * std::acos(0.0) * stream.uniform();
    stream.fill_normal(w, dimension);
    const double divisor = !map.activation ? map.bandwidth
                           : map.sphere    ? norm(w, dimension)
                                           : std::sqrt(real(dimension));
    for (Index k = 0; k < dimension; ++k) w[k] /= divisor;
  });
  return weights;
}

Matrix centred(const FeatureMap& map, ConstView x) {
  if (map.centre.empty()) return Matrix::copy_of(x);
  require_intact(length(map.centre) == x.cols);
  Matrix moved(x.rows, x.cols);
  subtract_centre(x, map.centre.data(), moved);
  return moved;
}

void evaluate(const FeatureMap& map, ConstView x, ConstView weights, MatrixView out) {
  fill(out, 0);
  add_product(Form::kAB, 1, x, weights.row_range(0, x.cols), out);
  if (map.activation) return map.activation->apply(out);
  for (Index j = 0; j < out.cols; ++j)
    kernels().map(Function::kWave, weights(x.cols, j), out.col(j), out.rows);
}

}  // namespace

Matrix FeatureMap::features(ConstView x, Index first, Index count) const {
  const Matrix rows = centred(*this, x);
  Matrix result(x.rows, count);
  parallel_ranges(count, 48, [&](Index left, Index width) {
    evaluate(*this, rows, draw_weights(*this, x.cols, first + left, width),
             result.col_range(left, width));
  });
  return result;
}

Matrix FeatureMap::times(ConstView x, ConstView coefficients) const {
  constexpr Index kRows = 240;
  constexpr Index kColumns = 192;
  constexpr Index kDrawn = 16 * kColumns;
  const Matrix rows = centred(*this, x);
  Matrix result = Matrix::zeros(x.rows, coefficients.cols);
  // The coefficients of a narrow model end early; along a path those come first.
  Indices ends(coefficients.cols, coefficients.rows);
  for (Index j = 0; j < coefficients.cols; ++j) {
    while (ends[j] > 0 && coefficients(ends[j] - 1, j) == 0) --ends[j];
  }
  for (Index first = 0; first < coefficients.rows; first += kDrawn) {
    const Matrix weights =
        draw_weights(*this, x.cols, first, std::min(kDrawn, coefficients.rows - first));
    parallel_ranges(x.rows, kRows, [&](Index top, Index height) {
      const Matrix room(height, kColumns);
      for (Index left = 0; left < weights.cols; left += kColumns) {
        const MatrixView tile = room.col_range(0, std::min(kColumns, weights.cols - left));
        evaluate(*this, rows.row_range(top, height), weights.col_range(left, tile.cols), tile);
        const auto reaches = [&](Index end) { return end > first + left; };
        const Index live = std::find_if(ends.begin(), ends.end(), reaches) - ends.begin();
        add_product(Form::kAB, 1, tile,
                    coefficients.corner(first + left, live).row_range(0, tile.cols),
                    result.corner(top, live).row_range(0, height));
      }
    });
  }
  return result;
}

}  // namespace interpolearn
