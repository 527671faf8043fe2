#pragma once

#include "support/matrix.h"

// Orthogonal reductions to two diagonals, after which a shifted solve costs O(size).
namespace interpolearn {

// A tridiagonal or lower bidiagonal matrix. links[j] is at (j, j - 1), and links[0] is 0.
struct Diagonals {
  Vector main;
  Vector links;
};

// A = Q T Q'
struct Tridiagonal {
  Diagonals diagonals;
  Matrix reflectors;

  Matrix basis() const;
};

// Reads the lower triangle of a symmetric matrix.
Tridiagonal tridiagonalize(Matrix a);

// A = left B right', with B lower bidiagonal.
struct Bidiagonal {
  Diagonals diagonals;
  Matrix left;
  Matrix right;
};

// For a square matrix. Small columns keep their accuracy best when the large ones come first.
Bidiagonal bidiagonalize(Matrix a);

}  // namespace interpolearn
