#pragma once

#include "support/matrix.h"

// Householder reflections I - vv', with |v|^2 = 2 (or v = 0, the identity).
// A matrix of reflectors, with zeros above its diagonal, stands for Q = H_1 H_2 ... H_k.
namespace interpolearn {

// Overwrites x with the reflector that takes it to (beta, 0, ..., 0), and returns beta.
double make_reflector(double* x, Index size);

// b = (I - vv') b
void reflect(const double* v, MatrixView b);

void apply_q(ConstView reflectors, MatrixView b);
void apply_q_transposed(ConstView reflectors, MatrixView b);

// Q times b, after b is padded with zero rows to Q's height.
Matrix q_times(ConstView reflectors, ConstView b);

// The first reflectors.cols rows of Q'b.
Matrix coordinates_in_q(ConstView reflectors, ConstView b);

// The first `cols` columns of Q.
Matrix form_q(ConstView reflectors, Index cols);

}  // namespace interpolearn
