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
  std::vector<Assessment> path;  // filled when there are several lambdas
};

// With no lambdas, fits zero and a grid that spans the spectrum of x.
LinearModel fit_linear(ConstView x, ConstView y, Vector lambdas, DesignOptions options);

// (x - centre) coefficients
Matrix centred_product(ConstView x, const double* centre, ConstView coefficients);

struct LeaveOneOut {
  Matrix residuals;
  Assessment assessment;
};

LeaveOneOut linear_leave_one_out(ConstView x, ConstView y, double lambda, DesignOptions options);

// A row for each query, a column for each row of x.
Matrix linear_smoother(ConstView x, ConstView queries, double lambda, DesignOptions options);

struct Conditioning {
  Index rank = 0;
  double condition_number = 0;  // over the nonzero singular values
};

Conditioning linear_conditioning(ConstView x, DesignOptions options);

}  // namespace interpolearn
