#pragma once

#include <optional>
#include <vector>

#include "kernel/kernel.h"
#include "linalg/spectrum.h"
#include "linear/design.h"
#include "linear/gram_ridge.h"
#include "linear/linear_model.h"
#include "support/matrix.h"

namespace interpolearn {

// The Gram matrix of the training rows, in contrasts.
struct CentredGram {
  Matrix gram;
  Vector means;  // of the columns before centring; zeros with no intercept
  double scale;  // the largest diagonal entry before centring
};

CentredGram centred_gram(const Kernel& kernel, ConstView x, const Contrasts& contrasts);

// Kernel ridge for ascending lambdas, from data to results.
class KernelRidge {
 public:
  KernelRidge(Kernel kernel, ConstView x, const Vector& lambdas, bool intercept);

  // What a fit can keep, so that later queries need no decomposition. The triangle has no rows
  // unless there is one lambda, at which the kernel matrix is well conditioned.
  struct Factored {
    ConstView triangle;
    Vector means;
  };
  Factored factored() const { return {ridge_->triangle(), means_}; }
  KernelRidge(Kernel kernel, ConstView x, double lambda, bool intercept, Factored kept);

  // The prediction is levels + K(z, x) coefficients.
  LinearModel model(ConstView y, bool assessed) const;

  // The rest is for a single lambda.
  Index rank() const { return ridge_->rank(); }

  // A row for each query.
  Matrix smoother(ConstView queries) const;

  // Of the Gaussian process whose mean this is, with a flat prior on any intercept.
  Vector variances(ConstView queries) const;
  Matrix covariance(ConstView queries) const;

 private:
  struct Queries {
    Matrix products;  // with the contrasts of the training rows
    Vector means;     // of each query's kernel values
  };
  Queries centre(ConstView queries) const;
  double level_variance() const;

  Kernel kernel_;
  ConstView x_;
  Vector lambdas_;
  Contrasts contrasts_;
  Vector means_;
  std::optional<GramRidge> ridge_;
};

// The eigenvalues of the centred Gram matrix, none below its rounding, and y in their basis.
Spectrum kernel_spectrum(const Kernel& kernel, ConstView x, ConstView y, bool intercept);

}  // namespace interpolearn
