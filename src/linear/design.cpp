#include "linear/design.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/products.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

// A power of two that keeps the squares of extreme data within range; 1 for ordinary data.
double unit_for(double largest) {
  const bool extreme = largest > 0x1p60 || (largest > 0 && largest < 0x1p-60);
  return extreme ? std::ldexp(1.0, -std::max(std::ilogb(largest), -1000)) : 1;
}

}  // namespace

Contrasts::Contrasts(Index rows, bool intercept) : rows_(rows), intercept_(intercept) {
  if (!intercept) return;
  inverse_counts_.resize(rows);
  weights_.resize(rows);
  for (Index i = 0; i < rows; ++i) {
    inverse_counts_[i] = 1 / real(i + 1);
    weights_[i] = std::sqrt(real(i + 1) / real(i + 2));
  }
}

Contrasts::Mean Contrasts::reduce(const double* column, double* contrasts) const {
  if (!intercept_) {
    if (column != contrasts) std::copy_n(column, rows_, contrasts);
    return {};
  }
  // A constant column must come out as exact zeros, so the sum is taken about the first value.
  const double first = column[0];
  double even = 0;
  double odd = 0;
  for (Index i = rows_ % 2; i < rows_; i += 2) {
    even += column[i] - first;
    odd += column[i + 1] - first;
  }
  const double centre = first + (even + odd) / real(rows_);
  double sum = first - centre;
  for (Index i = 0; i + 1 < rows_; ++i) {
    const double next = column[i + 1] - centre;
    contrasts[i] = weights_[i] * (next - sum * inverse_counts_[i]);
    sum += next;
  }
  return {centre, sum / real(rows_)};
}

Matrix Contrasts::reduce(ConstView columns) const {
  Matrix result(size(), columns.cols);
  parallel_each(columns.cols, rows_, [&](Index j) { reduce(columns.col(j), result.col(j)); });
  return result;
}

Matrix Contrasts::expand(Matrix contrasts) const {
  if (!intercept_) return contrasts;
  Matrix result(rows_, contrasts.cols);
  parallel_each(result.cols, rows_, [&](Index j) {
    double later = 0;
    for (Index i = rows_ - 2; i >= 0; --i) {
      const double part = weights_[i] * contrasts(i, j);
      result(i + 1, j) = part - later;
      later += part * inverse_counts_[i];
    }
    result(0, j) = -later;
  });
  return result;
}

void Contrasts::reduce_both_sides(MatrixView square, double* means) const {
  if (!intercept_) return;
  parallel_each(rows_, 4 * rows_, [&](Index j) {
    const Mean mean = reduce(square.col(j), square.col(j));
    means[j] = mean.centre + mean.remainder;
  });
  // The same along the rows, a strip of them at a time, as far as the diagonal.
  parallel_ranges(size(), 512, [&](Index first, Index count) {
    Vector sum(&square(first, 0), &square(first, 0) + count);
    for (Index j = 0; j < first + count; ++j) {
      double* out = &square(first, j);
      std::fill_n(out, count, 0.0);
      axpy(weights_[j], &square(first, j + 1), out, count);
      axpy(-weights_[j] * inverse_counts_[j], sum.data(), out, count);
      axpy(1, &square(first, j + 1), sum.data(), count);
    }
  });
}

Matrix Contrasts::smoother(Matrix weights) const {
  Matrix rows = Matrix::transpose_of(expand(std::move(weights)));
  if (intercept_)
    std::for_each_n(rows.data, rows.rows * rows_, [&](double& w) { w += 1 / real(rows_); });
  return rows;
}

Design::Design(Contrasts of_rows, Matrix reduced)
    : contrasts(std::move(of_rows)),
      z(std::move(reduced)),
      kept(sequence(z.cols)),
      units(z.cols, 1.0) {
  for (Index j = 0; j < z.cols; ++j) {
    norms.push_back(norm(z.col(j), z.rows));
    noise.push_back(16 * kEpsilon * std::sqrt(real(z.rows)) * norms.back());
  }
}

Index Design::kept_among(Index count) const {
  return std::lower_bound(kept.begin(), kept.end(), count) - kept.begin();
}

Design::Design(ConstView x, DesignOptions options)
    : contrasts(x.rows, options.intercept), z(contrasts.size(), x.cols), means(x.cols) {
  Vector spread(x.cols);
  parallel_each(x.cols, x.rows, [&](Index j) {
    means[j] = contrasts.reduce(x.col(j), z.col(j));
    spread[j] = norm(z.col(j), z.rows);
  });
  const double rows = std::sqrt(real(x.rows));
  const double cols = std::sqrt(real(x.cols));
  if (!options.standardize && x.cols > 0) {
    common_unit = unit_for(*std::max_element(spread.begin(), spread.end()));
  }
  for (Index j = 0; j < x.cols; ++j) {
    // Storing a column rounds it in proportion to its offset, and arithmetic to its spread.
    const double stored = kEpsilon * std::abs(means[j].centre);
    if (spread[j] <= stored * rows) continue;
    const double unit = options.standardize ? rows / spread[j] : common_unit;
    const Index to = length(kept);
    if (to != j || unit != 1) {
      std::transform(z.col(j), z.col(j) + z.rows, z.col(to), [&](double v) { return v * unit; });
    }
    kept.push_back(j);
    units.push_back(unit);
    norms.push_back(spread[j] * unit);
    noise.push_back(stored * unit * (rows + cols) +
                    16 * kEpsilon * std::max(rows, cols) * norms.back());
  }
  z.cols = length(kept);
}

double Design::shift(double lambda) const {
  return std::min(real(contrasts.rows()) * lambda * common_unit * common_unit, kLargestShift);
}

Vector Design::shifts(Vector lambdas) const {
  for (double& lambda : lambdas) lambda = shift(lambda);
  return lambdas;
}

void Design::restore(ConstView coefficients, MatrixView target) const {
  for (Index k = 0; k < coefficients.cols; ++k) {
    for (Index j = 0; j < coefficients.rows; ++j)
      target(kept[j], k) = coefficients(j, k) * units[j];
  }
}

}  // namespace interpolearn
