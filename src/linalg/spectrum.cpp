#include "linalg/spectrum.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/products.h"
#include "linalg/reflectors.h"
#include "support/error.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

// Applies rotations to the columns of a matrix in batches, a strip of rows at a time.
class Rotator {
 public:
  explicit Rotator(MatrixView target) : target_(target) {}

  void add(Rotation rotation) {
    waiting_.push_back(rotation);
    if (length(waiting_) == kBatch) flush();
  }

  void flush() {
    parallel_ranges(target_.rows, kStrip, [&](Index first, Index count) {
      const Matrix strip = Matrix::copy_of(target_.row_range(first, count));
      kernels().rotate(waiting_.data(), length(waiting_), strip);
      copy(strip, target_.row_range(first, count));
    });
    waiting_.clear();
  }

 private:
  static constexpr Index kBatch = 1 << 16;
  static constexpr Index kStrip = 32;
  MatrixView target_;
  std::vector<Rotation> waiting_;
};

// One implicit QR step with Wilkinson's shift, on the unreduced block [first, last].
void chase_bulge(Diagonals& t, Index first, Index last, Rotator& rotator) {
  Vector& d = t.main;
  Vector& e = t.links;
  const double half_gap = (d[last - 1] - d[last]) / 2;
  const double reach = half_gap + std::copysign(std::hypot(half_gap, e[last]), half_gap);
  double x = d[first] - (d[last] - e[last] * (e[last] / reach));
  double bulge = e[first + 1];
  for (Index k = first; k < last; ++k) {
    const double radius = std::sqrt(x * x + bulge * bulge);
    const double c = radius == 0 ? 1 : x / radius;
    const double s = radius == 0 ? 0 : bulge / radius;
    if (k > first) e[k] = radius;
    const double gap = d[k + 1] - d[k];
    const double moved = s * (s * gap + 2 * c * e[k + 1]);
    d[k] += moved;
    d[k + 1] -= moved;
    x = e[k + 1] = c * s * gap + (c * c - s * s) * e[k + 1];
    if (k + 1 < last) {
      bulge = s * e[k + 2];
      e[k + 2] *= c;
    }
    rotator.add({k, c, s});
  }
}

// Turns the main diagonal into the eigenvalues, and rotates the columns of `rows` to match.
void diagonalize(Diagonals& t, MatrixView rows) {
  const Index size = length(t.main);
  const double scale = std::max(norm(t.main.data(), size), norm(t.links.data(), size));
  if (scale == 0) return;
  for (Index j = 0; j < size; ++j) {
    t.main[j] /= scale;
    t.links[j] /= scale;
  }
  const auto negligible = [&](Index j) { return std::abs(t.links[j]) <= kEpsilon / 64; };
  Rotator rotator(rows);
  Index steps = 0;
  for (Index last = size - 1; last > 0;) {
    Index first = last;
    while (first > 0 && !negligible(first)) --first;
    if (first == last) {
      --last;
      continue;
    }
    check_cancelled();
    if (++steps > 60 * size) throw Error("data", "The eigenvalues did not converge.");
    chase_bulge(t, first, last, rotator);
  }
  rotator.flush();
  for (double& value : t.main) value *= scale;
}

}  // namespace

Spectrum spectrum(Matrix a, ConstView b) {
  const Index size = a.rows;
  Tridiagonal reduced = tridiagonalize(std::move(a));
  const Matrix rotated = Matrix::copy_of(b);
  if (size > 1) {
    apply_q_transposed(reduced.reflectors.block(1, 0, size - 1, size - 1), rotated.corner(1, 0));
  }
  Matrix coordinates = Matrix::transpose_of(rotated);
  diagonalize(reduced.diagonals, coordinates);
  return {std::move(reduced.diagonals.main), std::move(coordinates)};
}

double eigenvalue(const Diagonals& tridiagonal, Index below) {
  const Index size = length(tridiagonal.main);
  double bound = 0;
  for (Index j = 0; j < size; ++j) {
    bound = std::max({bound, std::abs(tridiagonal.main[j]), std::abs(tridiagonal.links[j])});
  }
  double low = -3 * bound;
  double high = 3 * bound;
  for (int halving = 0; halving < 56; ++halving) {
    const double middle = (low + high) / 2;
    // Sylvester's law: T - middle has as many negative eigenvalues as negative pivots.
    Index negative = 0;
    double pivot = 1;
    for (Index j = 0; j < size; ++j) {
      const double link = tridiagonal.links[j];
      pivot = tridiagonal.main[j] - middle - link * (link / pivot);
      if (pivot == 0) pivot = -kEpsilon * bound;
      negative += pivot < 0 ? 1 : 0;
    }
    (negative > below ? high : low) = middle;
  }
  return (low + high) / 2;
}

double spectral_norm(ConstView a) {
  if (a.rows == 0 || a.cols == 0) return 0;
  Matrix squared = gram(a.rows < a.cols ? Form::kABt : Form::kAtB, a);
  const Index size = squared.rows;
  return std::sqrt(eigenvalue(tridiagonalize(std::move(squared)).diagonals, size - 1));
}

}  // namespace interpolearn
