#include "descent/descend.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "descent/newton.h"
#include "linalg/products.h"
#include "support/job.h"

namespace interpolearn {

Path descend(Objective& objective, Rule rule, const Schedule& schedule, Vector theta, Key key) {
  const Index size = objective.size();
  Path path;
  path.coefficients = Matrix(size, length(schedule.stored));
  Update update(rule, size);
  Stream stream(key);
  Vector gradient(size);
  double newton_length = HUGE_VAL;

  // One pass over the data serves the record, the inspection and the next step.
  const bool newton = rule.kind == Rule::kNewton;
  const bool whole = newton || (schedule.batch == 0 && !objective.has_quick_gradient());
  std::optional<Loss::Value> known;
  const auto evaluate = [&]() -> Loss::Value& {
    if (!known) known = objective.gradient(theta.data(), gradient.data());
    return *known;
  };
  const auto log_loss = [&] {
    return (whole || known ? evaluate() : objective.value(theta.data())).log();
  };
  const auto take_step = [&] {
    if (newton) {
      newton_length = newton_step(objective, rule.step, theta, evaluate(), gradient);
      return;
    }
    Loss::Value value;
    if (whole) {
      value = evaluate();
    } else if (schedule.batch > 0) {
      value = objective.sampled_gradient(theta.data(), schedule.batch, stream, gradient.data());
    } else {
      objective.quick_gradient(theta.data(), gradient.data());
    }
    update.apply(gradient.data(), value, theta.data());
    known.reset();
  };

  // A loss that is far above both its start and that of predicting zero has blown up.
  const double at_zero = theta == gradient ? -HUGE_VAL : objective.value(gradient.data()).log();
  const double ceiling = std::max(evaluate().log(), at_zero) + std::log(1e4);
  const auto inspect = [&] {
    check_cancelled();
    const Loss::Value value = evaluate();
    if (!(value.log() <= ceiling)) return Path::kDiverged;
    if (value.log() < schedule.enough) return Path::kConverged;
    // On separable classes the gradient vanishes with the loss, though there is no minimum.
    const double slope =
        norm(gradient.data(), size) / (objective.loss().of_margin() ? value.mean : 1);
    const double left = newton ? newton_length : slope / schedule.least_curvature;
    const bool close = left <= schedule.tolerance * norm(theta.data(), size);
    return schedule.tolerance > 0 && (close || slope <= schedule.rounding) ? Path::kConverged
                                                                           : Path::kRanOut;
  };

  // An inspection costs a pass over the data, so it is rare beside the steps.
  const Index interval = newton               ? 1
                         : schedule.batch > 0 ? 16 * ceil_div(objective.rows(), schedule.batch)
                                              : 64;
  Index column = 0;
  for (const Index stop : schedule.kept) {
    const bool ended = path.end != Path::kRanOut;
    while (path.end == Path::kRanOut && path.iterations < stop) {
      take_step();
      if (++path.iterations % interval == 0) path.end = inspect();
      if (path.iterations % 8 == 0) check_cancelled();
    }
    if (column < length(schedule.stored) && schedule.stored[column] == stop) {
      std::copy(theta.begin(), theta.end(), path.coefficients.col(column++));
    }
    path.log_losses.push_back(ended ? path.log_losses.back() : log_loss());
  }
  if (path.end == Path::kRanOut) path.end = inspect();
  return path;
}

}  // namespace interpolearn
