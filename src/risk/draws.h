#pragma once

#include "support/matrix.h"
#include "support/random.h"

// The random parts of one replicate, from its key. Each is nested: a smaller draw is the
// start of a larger one, so a setting's data do not depend on what else is swept.
namespace interpolearn {

// Uniform entries lie in (0, 1). The others have mean 0 and variance 1.
struct Entries {
  enum Law { kGaussian, kRademacher, kStudent, kUniform } law = kGaussian;
  double degrees = 0;  // of Student's law
};

Matrix draw_entries(Key key, Index rows, Index cols, Entries entries);

// Independent entries Z, or ZL' for a covariance LL'.
struct DesignLaw {
  Entries entries;
  ConstView root;  // L; or its diagonal, as one column; or empty, for the identity

  bool isotropic() const { return root.rows == 0; }

  // The sum over the columns d of `errors` of d'LL'd.
  double excess_risk(ConstView errors) const;
};

Matrix draw_design(Key replicate, Index rows, Index cols, const DesignLaw& law);

inline Indices draw_order(Key replicate, Purpose purpose, Index count) {
  return Stream(replicate.child(purpose)).permutation(count);
}

}  // namespace interpolearn
