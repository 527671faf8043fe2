#include "support/matrix.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "support/memory.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

constexpr Index kTransposeTile = 32;

}  // namespace

Matrix::Matrix(Index height, Index width)
    : MatrixView(nullptr, height, width), memory_(allocate_doubles(real(height) * real(width))) {
  data = memory_.get();
}

void Matrix::Release::operator()(double* memory) const { release_doubles(memory); }

Matrix Matrix::zeros(Index height, Index width) {
  Matrix result(height, width);
  fill(result, 0);
  return result;
}

Matrix Matrix::identity(Index size) {
  Matrix result = zeros(size, size);
  for (Index i = 0; i < size; ++i) result(i, i) = 1;
  return result;
}

Matrix Matrix::copy_of(ConstView source) {
  Matrix result(source.rows, source.cols);
  copy(source, result);
  return result;
}

Matrix Matrix::transpose_of(ConstView source) {
  Matrix result(source.cols, source.rows);
  transpose(source, result);
  return result;
}

void fill(MatrixView target, double value) {
  parallel_each(target.cols, target.rows, [&](Index j) {
    // A literal zero compiles to the far quicker memset.
    value == 0 ? std::fill_n(target.col(j), target.rows, 0.0)
               : std::fill_n(target.col(j), target.rows, value);
  });
}

void copy(ConstView source, MatrixView target) {
  parallel_each(source.cols, source.rows,
                [&](Index j) { std::copy_n(source.col(j), source.rows, target.col(j)); });
}

void transpose(ConstView source, MatrixView target) {
  parallel_each(ceil_div(source.rows, kTransposeTile), kTransposeTile * source.cols, [&](Index b) {
    const Index first = b * kTransposeTile;
    const Index last = std::min(source.rows, first + kTransposeTile);
    for (Index left = 0; left < source.cols; left += kTransposeTile) {
      const Index right = std::min(source.cols, left + kTransposeTile);
      for (Index i = first; i < last; ++i) {
        for (Index j = left; j < right; ++j) target(j, i) = source(i, j);
      }
    }
  });
}

void mirror_lower(MatrixView square) {
  if (square.rows <= kTransposeTile) {
    for (Index j = 0; j < square.cols; ++j) {
      for (Index i = 0; i < j; ++i) square(i, j) = square(j, i);
    }
    return;
  }
  const Index half = square.rows / 2;
  const Index rest = square.rows - half;
  mirror_lower(square.block(0, 0, half, half));
  transpose(square.block(half, 0, rest, half), square.block(0, half, half, rest));
  mirror_lower(square.corner(half, half));
}

Matrix gather(ConstView source, const Indices& rows, const Indices& cols) {
  Matrix result(length(rows), length(cols));
  parallel_each(result.cols, result.rows, [&](Index j) {
    const double* column = source.col(cols[j]);
    for (Index i = 0; i < result.rows; ++i) result(i, j) = column[rows[i]];
  });
  return result;
}

std::pair<double, double> extremes(const double* values, Index count) {
  // From both ends at once, since each comparison waits for the last.
  double low = values[0], high = low, other_low = low, other_high = low;
  for (Index i = 0, k = count - 1; i <= k; ++i, --k) {
    low = std::min(low, values[i]);
    high = std::max(high, values[i]);
    other_low = std::min(other_low, values[k]);
    other_high = std::max(other_high, values[k]);
  }
  return {std::min(low, other_low), std::max(high, other_high)};
}

double range_unit(ConstView a) {
  Vector halves(a.cols + 1);
  parallel_each(a.rows > 0 ? a.cols : 0, a.rows, [&](Index k) {
    const auto [low, high] = extremes(a.col(k), a.rows);
    halves[k] = std::min(high / 2 - low / 2, 0x1p1023);
  });
  const double half_range = *std::max_element(halves.begin(), halves.end());
  return half_range > 0 ? std::ldexp(1.0, -std::max(std::ilogb(half_range), -1000) - 1) : 1;
}

bool all_finite(ConstView a) {
  std::atomic<bool> finite{true};
  parallel_each(a.cols, a.rows, [&](Index j) {
    if (!std::all_of(a.col(j), a.col(j) + a.rows, [](double v) { return std::isfinite(v); }))
      finite = false;
  });
  return finite;
}

Indices sequence(Index count) {
  Indices result(count);
  std::iota(result.begin(), result.end(), 0);
  return result;
}

Indices complement(const Indices& taken, Index count) {
  Indices result = sequence(count);
  for (const Index i : taken) result[i] = -1;
  result.erase(std::remove(result.begin(), result.end(), -1), result.end());
  return result;
}

}  // namespace interpolearn
