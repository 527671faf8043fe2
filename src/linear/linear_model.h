#pragma once

#include <vector>

#include "linear/design.h"
#include "linear/leave_one_out.h"
#include "support/matrix.h"

// Ridge and minimum-norm least squares, from data to results. Lambdas are ascending.
namespace interpolearn {

// The prediction is levels + (x - centre) coefficients, which survives large offsets in x.
// Coefficients and levels have one column for each output, for each lambda in turn.
struct LinearModel {
  Vector lambdas;
  Vector centre;
  Matrix coefficients;
  Vector levels;
  Vector squared_norms;
  // If assessed. The leave-one-out residuals are those of the first lambda.
  std::vector<Assessment> path;
  Matrix residuals;
};

// With no lambdas, fits zero and a grid that spans the spectrum of x.
LinearModel fit_linear(ConstView x, ConstView y, Vector lambdas, DesignOptions options,
                       bool assessed);

// The mean of each output, less the mean prediction, for columns that have the given `means`.
Vector levels_of(const Contrasts& contrasts, const Vector& means, ConstView y,
                 ConstView coefficients);

// (x - centre) coefficients
Matrix centred_product(ConstView x, const double* centre, ConstView coefficients);

// (x - centre)' weights
Matrix centred_crossproduct(ConstView x, const double* centre, ConstView weights);

// A row for each query, a column for each row of x.
Matrix linear_smoother(ConstView x, ConstView queries, double lambda, DesignOptions options);

struct Conditioning {
  Index rank = 0;
  double condition_number = 0;  // over the nonzero singular values
};

Conditioning linear_conditioning(ConstView x, DesignOptions options);

}  // namespace interpolearn
