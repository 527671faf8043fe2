#include "descent/update.h"

#include <algorithm>
#include <cmath>

#include "linalg/products.h"

namespace interpolearn {

Update::Update(Rule rule, Index size) : rule_(rule), size_(size), velocity_(size), squares_(size) {}

void Update::apply(const double* gradient, Loss::Value value, double* parameters) {
  const double scale = value.log_scale == 0 ? 1 : std::exp(value.log_scale);
  const double step = rule_.step, momentum = rule_.momentum;
  switch (rule_.kind) {
    case Rule::kMomentum:
    case Rule::kNesterov:
      for (Index j = 0; j < size_; ++j) {
        const double slope = scale * gradient[j];
        velocity_[j] = momentum * velocity_[j] + slope;
        parameters[j] -=
            step * (rule_.kind == Rule::kNesterov ? slope + momentum * velocity_[j] : velocity_[j]);
      }
      break;
    case Rule::kNormalized: {
      const double reach = rule_.depth > 0 ? norm(parameters, size_) : 1;
      if (first_norm_ == 0) first_norm_ = reach;
      const double growth = std::pow(std::max(1.0, reach / first_norm_), 2 * rule_.depth);
      const double divisor = rule_.curvature > 0
                                 ? std::max(norm(gradient, size_), step * rule_.curvature)
                                 : value.mean * growth;
      axpy(-step / divisor, gradient, parameters, size_);
      break;
    }
    // The adaptive rules add no epsilon, which would tie them to the units of the data.
    case Rule::kAdagrad:
      for (Index j = 0; j < size_; ++j) {
        const double slope = scale * gradient[j];
        squares_[j] += slope * slope;
        if (squares_[j] > 0) parameters[j] -= step * slope / std::sqrt(squares_[j]);
      }
      break;
    case Rule::kAdam: {
      constexpr double kMemory = 0.999;
      first_decay_ *= momentum;
      second_decay_ *= kMemory;
      const double corrected = step * std::sqrt(1 - second_decay_) / (1 - first_decay_);
      for (Index j = 0; j < size_; ++j) {
        const double slope = scale * gradient[j];
        velocity_[j] = momentum * velocity_[j] + (1 - momentum) * slope;
        squares_[j] = kMemory * squares_[j] + (1 - kMemory) * slope * slope;
        if (squares_[j] > 0) parameters[j] -= corrected * velocity_[j] / std::sqrt(squares_[j]);
      }
      break;
    }
    default:
      axpy(-step * scale, gradient, parameters, size_);
  }
}

}  // namespace interpolearn
