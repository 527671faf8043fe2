#include "descent/newton.h"

#include <cmath>

#include "linalg/products.h"
#include "linalg/triangular.h"

namespace interpolearn {
namespace {

// Rows far beyond the boundary have no curvature left, which can make the Hessian singular.
Vector solve_nearly(ConstView hessian, Vector side) {
  for (int power = -16; power <= 0; ++power) {
    Matrix factor = Matrix::copy_of(hessian);
    for (Index j = 0; j < factor.rows; ++j) {
      factor(j, j) = factor(j, j) > 0 ? factor(j, j) * (1 + std::pow(10.0, power)) : 1;
    }
    if (!cholesky(factor)) continue;
    solve_factored(factor, {side.data(), factor.rows});
    break;
  }
  return side;
}

}  // namespace

double newton_step(Objective& objective, double step, Vector& theta, Loss::Value& value,
                   Vector& gradient) {
  const Vector start = theta, direction = solve_nearly(objective.hessian(value), gradient);
  const double before = value.log();
  for (int halvings = 0; halvings < 60; ++halvings) {
    theta = start;
    axpy(-std::ldexp(step, -halvings), direction.data(), theta.data(), length(theta));
    value = objective.gradient(theta.data(), gradient.data());
    if (objective.loss().kind == Loss::kSquared || value.log() <= before + 1e-12) break;
  }
  return norm(direction.data(), length(direction));
}

}  // namespace interpolearn
