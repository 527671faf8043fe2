#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace interpolearn {

using Index = std::ptrdiff_t;
using Vector = std::vector<double>;
using Indices = std::vector<Index>;

constexpr double kEpsilon = 0x1p-52;

template <class Container>
Index length(const Container& container) {
  return static_cast<Index>(container.size());
}

// A count as a real number, for formulas and for sizes that could overflow.
constexpr double real(Index count) { return static_cast<double>(count); }

constexpr Index ceil_div(Index a, Index b) { return (a + b - 1) / b; }

// A window on column-major memory that something else owns.
template <class T>
struct View {
  T* data = nullptr;
  Index rows = 0;
  Index cols = 0;
  Index stride = 0;

  View() = default;
  View(T* first, Index height, Index width, Index step)
      : data(first), rows(height), cols(width), stride(step) {}
  View(T* first, Index height, Index width = 1) : View(first, height, width, height) {}
  template <class U, class = std::enable_if_t<std::is_same_v<const U, T>>>
  View(const View<U>& other) : View(other.data, other.rows, other.cols, other.stride) {}

  T& operator()(Index i, Index j) const { return data[i + j * stride]; }
  T* col(Index j) const { return data + j * stride; }
  View block(Index i, Index j, Index height, Index width) const {
    return {data + i + j * stride, height, width, stride};
  }
  View corner(Index i, Index j) const { return block(i, j, rows - i, cols - j); }
  View row_range(Index first, Index count) const { return block(first, 0, count, cols); }
  View col_range(Index first, Index count) const { return block(0, first, rows, count); }
};

using MatrixView = View<double>;
using ConstView = View<const double>;

inline bool are_same(ConstView a, ConstView b) { return a.data == b.data && a.rows == b.rows; }

// A view that owns its memory. The memory is aligned, so that vectorised code
// splits its loops, and hence rounds, the same way on every run.
class Matrix : public MatrixView {
 public:
  Matrix() = default;
  Matrix(Index height, Index width);  // uninitialised
  static Matrix zeros(Index height, Index width);
  static Matrix identity(Index size);
  static Matrix copy_of(ConstView source);
  static Matrix transpose_of(ConstView source);

 private:
  struct Release {
    void operator()(double* memory) const;
  };
  std::unique_ptr<double, Release> memory_;
};

void fill(MatrixView target, double value);
void copy(ConstView source, MatrixView target);
void transpose(ConstView source, MatrixView target);

// Copies the lower triangle of a square matrix over the upper one.
void mirror_lower(MatrixView square);

// The given rows and columns of `source`, in the given order.
Matrix gather(ConstView source, const Indices& rows, const Indices& cols);

// The least and the greatest of one or more values.
std::pair<double, double> extremes(const double* values, Index count);

// A power of two that brings the widest range of a column near 1, so that squares are safe.
double range_unit(ConstView a);

bool all_finite(ConstView a);

// 0, 1, ..., count - 1.
Indices sequence(Index count);

// Those of 0, 1, ..., count - 1 that are not `taken`.
Indices complement(const Indices& taken, Index count);

}  // namespace interpolearn
