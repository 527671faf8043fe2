#include "risk/draws.h"

#include <algorithm>
#include <cmath>

#include "linalg/products.h"
#include "support/parallel.h"

namespace interpolearn {

Matrix draw_entries(Key key, Index rows, Index cols, Entries entries) {
  Matrix x(rows, cols);
  parallel_each(cols, 4 * rows, [&](Index j) {
    Stream stream(key.child(j));
    double* column = x.col(j);
    switch (entries.law) {
      case Entries::kGaussian:
        return stream.fill_normal(column, rows);
      case Entries::kRademacher:
        return stream.fill_signs(column, rows);
      case Entries::kStudent:
        std::generate_n(column, rows, [&] {
          const double z = stream.normal();
          return z * std::sqrt((entries.degrees - 2) / stream.chi_square(entries.degrees));
        });
        return;
      case Entries::kUniform:
        std::generate_n(column, rows, [&] { return stream.uniform(); });
    }
  });
  return x;
}

Matrix draw_design(Key replicate, Index rows, Index cols, const DesignLaw& law) {
  Matrix x = draw_entries(replicate.child(Purpose::kDesign), rows, cols, law.entries);
  if (law.root.cols > 1) return product(Form::kABt, x, law.root);
  for (Index j = 0; j < law.root.rows; ++j) {
    for (Index i = 0; i < rows; ++i) x(i, j) *= law.root(j, 0);
  }
  return x;
}

double DesignLaw::excess_risk(ConstView errors) const {
  if (isotropic()) return sum_of_squares(errors);
  if (root.cols > 1) return sum_of_squares(product(Form::kAtB, root, errors));
  Vector scaled(errors.rows);
  double total = 0;
  for (Index k = 0; k < errors.cols; ++k) {
    for (Index j = 0; j < errors.rows; ++j) scaled[j] = root(j, 0) * errors(j, k);
    total += dot(scaled.data(), scaled.data(), errors.rows);
  }
  return total;
}

}  // namespace interpolearn
