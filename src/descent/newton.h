#pragma once

#include "descent/objective.h"

namespace interpolearn {

// One step of Newton's method, halved until the loss does not rise. `value` and `gradient` are the
// objective's last, at theta, both before and after. Gives the length of the full step.
double newton_step(Objective& objective, double step, Vector& theta, Loss::Value& value,
                   Vector& gradient);

}  // namespace interpolearn
