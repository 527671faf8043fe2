#pragma once

#include "linalg/kernels.h"
#include "support/matrix.h"

// Threaded products, in tiles that depend on the shapes alone.
namespace interpolearn {

inline double dot(const double* x, const double* y, Index size) {
  return kernels().dot(x, y, size);
}

inline void axpy(double alpha, const double* x, double* y, Index size) {
  kernels().axpy(alpha, x, y, size);
}

// The Euclidean norm, without overflow or underflow.
double norm(const double* x, Index size);

double sum_of_squares(ConstView a);

// b += alpha a
void add(double alpha, ConstView a, MatrixView b);

// Writes each column of x less its entry of `centre`.
void subtract_centre(ConstView x, const double* centre, MatrixView out);

// c += alpha a b, in the given form.
void add_product(Form form, double alpha, ConstView a, ConstView b, MatrixView c);

// The same on the lower triangle of a square c, for kAtB and kABt.
void add_lower_product(Form form, double alpha, ConstView a, ConstView b, MatrixView c);

// y += a x, reading the lower triangle of the symmetric a.
void add_symmetric_product(ConstView a, const double* x, double* y);

Matrix product(Form form, ConstView a, ConstView b);

// The lower triangle of A'A (kAtB) or AA' (kABt), with zeros above it.
Matrix gram(Form form, ConstView a);

}  // namespace interpolearn
