#include "linalg/reductions.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/products.h"
#include "linalg/reflectors.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

constexpr Index kPanel = 32;

// The orthogonal matrix of reflectors that start one row below the diagonal.
Matrix shifted_q(ConstView reflectors) {
  const Index size = reflectors.rows;
  Matrix q = Matrix::identity(size);
  if (size > 1) copy(form_q(reflectors.block(1, 0, size - 1, size - 1), size - 1), q.corner(1, 1));
  return q;
}

// y -= U (W'x), the effect on a product of updates that are still pending.
void subtract_pending(ConstView u, ConstView w, const double* x, double* y) {
  for (Index k = 0; k < u.cols; ++k) axpy(-dot(w.col(k), x, w.rows), u.col(k), y, u.rows);
}

// Reduces the first `width` columns of a. Each reflection changes the rest by -vw' - wv';
// those changes wait in two matrices of pairs, and are applied as one product.
void reduce_panel(MatrixView a, Index width, double* main, double* links) {
  const Matrix vw = Matrix::zeros(a.rows, 2 * width);
  const Matrix wv = Matrix::zeros(a.rows, 2 * width);
  for (Index j = 0; j < width; ++j) {
    check_cancelled();
    kernels().add_columns(-1, vw.block(j, 0, a.rows - j, 2 * j), &wv(j, 0), wv.stride, &a(j, j));
    main[j] = a(j, j);
    const Index height = a.rows - j - 1;
    if (height == 0) return;
    double* v = &a(j + 1, j);
    double* w = &vw(j + 1, 2 * j + 1);
    links[j + 1] = make_reflector(v, height);
    add_symmetric_product(a.corner(j + 1, j + 1), v, w);
    subtract_pending(vw.block(j + 1, 0, height, 2 * j), wv.block(j + 1, 0, height, 2 * j), v, w);
    axpy(-dot(v, w, height) / 2, v, w, height);
    std::copy_n(v, height, &vw(j + 1, 2 * j));
    std::copy_n(v, height, &wv(j + 1, 2 * j + 1));
    std::copy_n(w, height, &wv(j + 1, 2 * j));
  }
  add_lower_product(Form::kABt, -1, vw.corner(width, 0), wv.corner(width, 0),
                    a.corner(width, width));
}

Matrix reverse_columns(Matrix a) {
  for (Index j = 0; j < a.cols / 2; ++j) {
    std::swap_ranges(a.col(j), a.col(j) + a.rows, a.col(a.cols - 1 - j));
  }
  return a;
}

}  // namespace

Matrix Tridiagonal::basis() const { return shifted_q(reflectors); }

Tridiagonal tridiagonalize(Matrix a) {
  const Index size = a.rows;
  Diagonals diagonals{Vector(size), Vector(size)};
  for (Index j = 0; j < size; j += kPanel) {
    reduce_panel(a.corner(j, j), std::min(kPanel, size - j), &diagonals.main[j],
                 &diagonals.links[j]);
  }
  for (Index j = 0; j < size; ++j) std::fill_n(a.col(j), j + 1, 0.0);
  return {std::move(diagonals), std::move(a)};
}

Bidiagonal bidiagonalize(Matrix a) {
  const Index size = a.rows;
  const Matrix right = Matrix::zeros(size, size);
  // The reduction gives an upper bidiagonal matrix; read backwards, that is a lower one.
  Diagonals diagonals{Vector(size), Vector(size)};
  Vector pending(size);  // the last reflection from the right still owes a -= pending u'
  for (Index j = 0; j < size; ++j) {
    check_cancelled();
    const Index height = size - j;
    const auto settle = [&](Index k) {
      if (j > 0) axpy(-right(k, j - 1), &pending[j], &a(j, k), height);
    };
    settle(j);
    double* v = &a(j, j);
    diagonals.main[height - 1] = make_reflector(v, height);
    std::fill_n(a.col(j), j, 0.0);
    if (height == 1) break;
    parallel_each(height - 1, height, [&](Index offset) {
      const Index k = j + 1 + offset;
      settle(k);
      axpy(-dot(v, &a(j, k), height), v, &a(j, k), height);
      right(k, j) = a(j, k);
    });
    diagonals.links[height - 1] = make_reflector(&right(j + 1, j), height - 1);
    std::fill(pending.begin(), pending.end(), 0.0);
    kernels().add_columns(1, a.corner(j + 1, j + 1), &right(j + 1, j), 1, &pending[j + 1]);
  }
  return {std::move(diagonals), reverse_columns(form_q(a, size)),
          reverse_columns(shifted_q(right))};
}

}  // namespace interpolearn
