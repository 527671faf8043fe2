#include "linalg/products.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/parallel.h"

namespace interpolearn {
namespace {

constexpr Index kTile = 256;             // rows and columns of one thread's part of the result
constexpr Index kDepthSlice = 2048;      // terms between two checks for cancellation
constexpr double kSerialWork = 1 << 21;  // multiplications below which threads do not pay
constexpr Index kEnoughTasks = 32;

// c += alpha a b, with the means to cut it into smaller products.
struct Product {
  Form form;
  double alpha;
  ConstView a;
  ConstView b;
  MatrixView c;
  bool lower;

  Index depth() const { return form == Form::kAtB ? a.rows : a.cols; }
  double work() const { return real(c.rows) * real(c.cols) * real(depth()); }

  Product terms(Index first, Index count) const {
    Product part = *this;
    part.a = form == Form::kAtB ? a.row_range(first, count) : a.col_range(first, count);
    part.b = form == Form::kABt ? b.col_range(first, count) : b.row_range(first, count);
    return part;
  }

  Product tile(Index i, Index j, Index height, Index width) const {
    Product part = *this;
    part.a = form == Form::kAtB ? a.col_range(i, height) : a.row_range(i, height);
    part.b = form == Form::kABt ? b.row_range(j, width) : b.col_range(j, width);
    part.c = c.block(i, j, height, width);
    part.lower = lower && i == j;
    return part;
  }
};

// Results with one row or a few columns do not repay the packing of a matrix product.
void run_thin(const Product& p) {
  const Index step = p.form == Form::kABt ? p.b.stride : 1;
  for (Index j = 0; j < p.c.cols; ++j) {
    const double* factors = p.form == Form::kABt ? &p.b(j, 0) : p.b.col(j);
    const Index top = p.lower ? j : 0;
    if (p.form == Form::kAtB) {
      for (Index i = top; i < p.c.rows; ++i) {
        p.c(i, j) += p.alpha * dot(p.a.col(i), factors, p.a.rows);
      }
    } else {
      kernels().add_columns(p.alpha, p.a.corner(top, 0), factors, step, &p.c(top, j));
    }
  }
}

void run_serial(const Product& p) {
  for (Index first = 0; first < p.depth(); first += kDepthSlice) {
    check_cancelled();
    const Product part = p.terms(first, std::min(kDepthSlice, p.depth() - first));
    if (p.c.cols <= 2 || p.c.rows == 1) {
      run_thin(part);
    } else {
      (p.lower ? kernels().multiply_lower : kernels().multiply)(p.form, p.alpha, part.a, part.b,
                                                                part.c);
    }
  }
}

// An even cut of `size` into pieces near `target`, in whole register blocks.
Index piece(Index size, Index target) {
  return ceil_div(ceil_div(size, ceil_div(size, target)), 24) * 24;
}

std::vector<Product> cut_into_tiles(const Product& p) {
  // Larger tiles spend less on packing, and are affordable once there are many.
  const Index side = real(p.c.rows) * real(p.c.cols) > 3e6 ? 2 * kTile : kTile;
  const Index height = piece(p.c.rows, p.c.cols <= 2 && p.form != Form::kAtB ? 4 * kTile : side);
  const Index width = p.lower ? height : piece(p.c.cols, side);
  std::vector<Product> tiles;
  for (Index j = 0; j < p.c.cols; j += width) {
    for (Index i = p.lower ? j : 0; i < p.c.rows; i += height) {
      tiles.push_back(p.tile(i, j, std::min(height, p.c.rows - i), std::min(width, p.c.cols - j)));
    }
  }
  // Triangles are half the work, so they fill the gaps at the end.
  std::stable_partition(tiles.begin(), tiles.end(), [](const Product& t) { return !t.lower; });
  return tiles;
}

void run(const Product& p) {
  if (p.work() == 0) return;
  // A thin product is bound by memory, so it repays threads sooner.
  if (p.work() <= kSerialWork / (p.c.cols <= 2 ? 4 : 1)) return run_serial(p);
  const std::vector<Product> tiles = cut_into_tiles(p);
  const Index count = length(tiles);
  const Index slices = std::min(kEnoughTasks / count, p.depth() / kDepthSlice);
  if (count > 4 || slices <= 1) return parallel_for(count, [&](Index t) { run_serial(tiles[t]); });

  // A small result of a long sum: share out the terms, and add the parts in a fixed order.
  const Matrix parts = Matrix::zeros(p.c.rows, p.c.cols * slices);
  const auto part = [&](Index s) { return parts.col_range(s * p.c.cols, p.c.cols); };
  parallel_for(slices, [&](Index s) {
    const Index first = p.depth() * s / slices;
    Product slice = p.terms(first, p.depth() * (s + 1) / slices - first);
    slice.c = part(s);
    run_serial(slice);
  });
  for (Index s = 0; s < slices; ++s) add(1, part(s), p.c);
}

}  // namespace

double norm(const double* x, Index size) {
  const double squares = dot(x, x, size);
  if (squares > 1e-280 && squares < 1e280) return std::sqrt(squares);
  double largest = 0;
  for (Index i = 0; i < size; ++i) largest = std::max(largest, std::abs(x[i]));
  if (largest == 0) return squares;
  double scaled = 0;
  for (Index i = 0; i < size; ++i) scaled += (x[i] / largest) * (x[i] / largest);
  return largest * std::sqrt(scaled);
}

double sum_of_squares(ConstView a) {
  double total = 0;
  for (Index j = 0; j < a.cols; ++j) total += dot(a.col(j), a.col(j), a.rows);
  return total;
}

void add(double alpha, ConstView a, MatrixView b) {
  parallel_each(a.cols, a.rows, [&](Index j) { axpy(alpha, a.col(j), b.col(j), a.rows); });
}

void subtract_centre(ConstView x, const double* centre, MatrixView out) {
  parallel_each(x.cols, x.rows, [&](Index j) {
    std::fill_n(out.col(j), x.rows, -centre[j]);
    axpy(1, x.col(j), out.col(j), x.rows);
  });
}

void add_product(Form form, double alpha, ConstView a, ConstView b, MatrixView c) {
  run({form, alpha, a, b, c, false});
}

void add_lower_product(Form form, double alpha, ConstView a, ConstView b, MatrixView c) {
  run({form, alpha, a, b, c, true});
}

void add_symmetric_product(ConstView a, const double* x, double* y) {
  if (a.rows < 256) return kernels().add_symmetric(a, x, y);
  const Index strips = std::clamp(a.rows * a.rows >> 17, Index{2}, kEnoughTasks) / 2 * 2;
  // Strips of columns with equal areas, each with its own sums.
  const auto edge = [&](Index s) {
    const double left = real(a.rows) * std::sqrt(real(strips - s) / real(strips));
    return s == 0 ? 0 : a.rows - static_cast<Index>(left) / 4 * 4;
  };
  const Matrix sums(a.rows, strips);
  parallel_for(strips, [&](Index s) {
    const Index first = edge(s);
    std::fill_n(&sums(first, s), a.rows - first, 0.0);
    kernels().add_symmetric(a.corner(first, first).col_range(0, edge(s + 1) - first), x + first,
                            &sums(first, s));
  });
  for (Index s = 0; s < strips; ++s) axpy(1, &sums(edge(s), s), y + edge(s), a.rows - edge(s));
}

Matrix product(Form form, ConstView a, ConstView b) {
  Matrix c =
      Matrix::zeros(form == Form::kAtB ? a.cols : a.rows, form == Form::kABt ? b.rows : b.cols);
  add_product(form, 1, a, b, c);
  return c;
}

Matrix gram(Form form, ConstView a) {
  const Index size = form == Form::kAtB ? a.cols : a.rows;
  Matrix c = Matrix::zeros(size, size);
  add_lower_product(form, 1, a, a, c);
  return c;
}

}  // namespace interpolearn
