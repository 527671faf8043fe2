// The vector kernels. Eigen's own peel their loops by address, so their rounding would follow
// R's allocator. Only kernels_table.h includes this.
#pragma once

#include "linalg/lanes.h"

namespace interpolearn::INTERPOLEARN_ISA {
namespace {

template <bool Fetch>
double dot_and_fetch(const double* x, const double* y, Index size, Index ahead) {
  Lanes s0{}, s1{}, s2{}, s3{};
  Index i = 0;
  for (; i + 4 * kLanes <= size; i += 4 * kLanes) {
    for (Index line = 0; Fetch && line < 4 * kLanes; line += 8)
      __builtin_prefetch(x + ahead + i + line, 0, 2);
    s0 += load(x + i) * load(y + i);
    s1 += load(x + i + kLanes) * load(y + i + kLanes);
    s2 += load(x + i + 2 * kLanes) * load(y + i + 2 * kLanes);
    s3 += load(x + i + 3 * kLanes) * load(y + i + 3 * kLanes);
  }
  for (; i + kLanes <= size; i += kLanes) s0 += load(x + i) * load(y + i);
  double sum = total((s0 + s1) + (s2 + s3));
  for (; i < size; ++i) sum += x[i] * y[i];
  return sum;
}

inline double dot(const double* x, const double* y, Index size) {
  return dot_and_fetch<false>(x, y, size, 0);
}

inline void add_dots(double alpha, ConstView a, const double* x, Index ahead, double* y) {
  for (Index j = 0; j < a.cols; ++j)
    y[j] += alpha * dot_and_fetch<true>(a.col(j), x, a.rows, ahead);
}

inline void axpy(double alpha, const double* x, double* y, Index size) {
  Index i = 0;
  for (; i + 2 * kLanes <= size; i += 2 * kLanes) {
    store(y + i, load(y + i) + alpha * load(x + i));
    store(y + i + kLanes, load(y + i + kLanes) + alpha * load(x + i + kLanes));
  }
  for (; i < size; ++i) y[i] += alpha * x[i];
}

// Four columns at a time, so that one pass over y serves them all.
inline void add_columns(double alpha, ConstView a, const double* x, Index step, double* y) {
  Index j = 0;
  for (; j + 4 <= a.cols; j += 4) {
    const double *a0 = a.col(j), *a1 = a.col(j + 1), *a2 = a.col(j + 2), *a3 = a.col(j + 3);
    const double* w = x + j * step;
    const double w0 = alpha * w[0], w1 = alpha * w[step];
    const double w2 = alpha * w[2 * step], w3 = alpha * w[3 * step];
    Index i = 0;
    for (; i + kLanes <= a.rows; i += kLanes) {
      store(y + i, load(y + i) + w0 * load(a0 + i) + w1 * load(a1 + i) + w2 * load(a2 + i) +
                       w3 * load(a3 + i));
    }
    for (; i < a.rows; ++i) y[i] += w0 * a0[i] + w1 * a1[i] + w2 * a2[i] + w3 * a3[i];
  }
  for (; j < a.cols; ++j) axpy(alpha * x[j * step], a.col(j), y, a.rows);
}

inline void affine(double scale, double offset, double* x, Index size) {
  Index i = 0;
  for (; i + kLanes <= size; i += kLanes) store(x + i, scale * load(x + i) + offset);
  for (; i < size; ++i) x[i] = scale * x[i] + offset;
}

inline void scale_each(const double* x, double* y, Index size) {
  Index i = 0;
  for (; i + kLanes <= size; i += kLanes) store(y + i, load(y + i) * load(x + i));
  for (; i < size; ++i) y[i] *= x[i];
}

inline void add_squared_gaps(const double* x, double value, double* out, Index size) {
  const auto add_some = [&](Index i, Index count) {
    const Lanes gap = load_some(x + i, count) - value;
    store_some(out + i, load_some(out + i, count) + gap * gap, count);
  };
  Index i = 0;
  for (; i + kLanes <= size; i += kLanes) add_some(i, kLanes);
  if (i < size) add_some(i, size - i);
}

inline void add_symmetric(ConstView a, const double* x, double* y) {
  // Leading columns go alone, so that the rest divides into whole blocks of four.
  Index j = 0;
  for (; j < a.rows % 4; ++j) {
    y[j] += dot(&a(j, j), x + j, a.rows - j);
    axpy(x[j], &a(j, j) + 1, y + j + 1, a.rows - j - 1);
  }
  for (; j < a.cols; j += 4) {
    const double *a0 = a.col(j), *a1 = a.col(j + 1), *a2 = a.col(j + 2), *a3 = a.col(j + 3);
    const double w0 = x[j], w1 = x[j + 1], w2 = x[j + 2], w3 = x[j + 3];
    Lanes s0{}, s1{}, s2{}, s3{};
    for (Index i = j + 4; i < a.rows; i += kLanes) {
      const Lanes xi = load(x + i);
      const Lanes c0 = load(a0 + i), c1 = load(a1 + i), c2 = load(a2 + i), c3 = load(a3 + i);
      s0 += c0 * xi;
      s1 += c1 * xi;
      s2 += c2 * xi;
      s3 += c3 * xi;
      store(y + i, load(y + i) + w0 * c0 + w1 * c1 + w2 * c2 + w3 * c3);
    }
    y[j] += total(s0) + a0[j] * w0 + a0[j + 1] * w1 + a0[j + 2] * w2 + a0[j + 3] * w3;
    y[j + 1] += total(s1) + a0[j + 1] * w0 + a1[j + 1] * w1 + a1[j + 2] * w2 + a1[j + 3] * w3;
    y[j + 2] += total(s2) + a0[j + 2] * w0 + a1[j + 2] * w1 + a2[j + 2] * w2 + a2[j + 3] * w3;
    y[j + 3] += total(s3) + a0[j + 3] * w0 + a1[j + 3] * w1 + a2[j + 3] * w2 + a3[j + 3] * w3;
  }
}

inline void chain_squares(ConstView rows, const double* links, const double* weights, double* out) {
  // Each recurrence waits on its own last step, so several run side by side.
  Index i = 0;
  for (; i + 4 * kLanes <= rows.rows; i += 4 * kLanes) {
    Lanes z0{}, z1{}, z2{}, z3{}, s0{}, s1{}, s2{}, s3{};
    for (Index j = 0; j < rows.cols; ++j) {
      const double* w = &rows(i, j);
      z0 = load(w) - links[j] * z0;
      z1 = load(w + kLanes) - links[j] * z1;
      z2 = load(w + 2 * kLanes) - links[j] * z2;
      z3 = load(w + 3 * kLanes) - links[j] * z3;
      s0 += weights[j] * z0 * z0;
      s1 += weights[j] * z1 * z1;
      s2 += weights[j] * z2 * z2;
      s3 += weights[j] * z3 * z3;
    }
    store(out + i, s0);
    store(out + i + kLanes, s1);
    store(out + i + 2 * kLanes, s2);
    store(out + i + 3 * kLanes, s3);
  }
  for (; i < rows.rows; ++i) {
    double z = 0, sum = 0;
    for (Index j = 0; j < rows.cols; ++j) {
      z = rows(i, j) - links[j] * z;
      sum += weights[j] * z * z;
    }
    out[i] = sum;
  }
}

inline void rotate(const Rotation* rotations, Index count, MatrixView a) {
  for (Index k = 0; k < count; ++k) {
    const double c = rotations[k].c, s = rotations[k].s;
    double* u = a.col(rotations[k].column);
    double* v = u + a.stride;
    Index i = 0;
    for (; i + kLanes <= a.rows; i += kLanes) {
      const Lanes x = load(u + i), y = load(v + i);
      store(u + i, c * x + s * y);
      store(v + i, c * y - s * x);
    }
    for (; i < a.rows; ++i) {
      const double x = u[i], y = v[i];
      u[i] = c * x + s * y;
      v[i] = c * y - s * x;
    }
  }
}

}  // namespace
}  // namespace interpolearn::INTERPOLEARN_ISA
