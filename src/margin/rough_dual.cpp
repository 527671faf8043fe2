#include "margin/rough_dual.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "margin/smoothed_dual.h"
#include "support/job.h"
#include "support/random.h"

namespace interpolearn {

namespace {

double clamped(double value, double target, double cost) {
  return target > 0 ? std::clamp(value, 0.0, cost) : std::clamp(value, -cost, 0.0);
}

// Coordinate ascent. The level is the multiplier of an augmented Lagrangian for the duals' sum.
Vector ascended_dual(InnerProducts products, const double* targets, double cost, bool intercept) {
  constexpr Index kPasses = 200;
  products.keep_scores();
  const Index rows = products.rows();
  Vector dual(rows), diagonal(rows);
  double level = 0, sum = 0, penalty = 0;
  for (Index i = 0; i < rows; ++i) {
    diagonal[i] = products(i, i);
    if (intercept) penalty += 0.1 * diagonal[i] / real(rows);
  }

  // The order only speeds the search, so it is the same for every call.
  Stream stream(Key(0));
  // A row that is held well against its bound sits out, until the others have settled.
  Indices active;
  double worst = HUGE_VAL;
  for (Index visits = 0, pass = 0; visits < kPasses * rows && pass < 20 * kPasses; ++pass) {
    check_cancelled();
    const bool whole = worst < 1e-2 || pass % 50 == 0;
    if (whole) active = sequence(rows);
    const double held = whole ? HUGE_VAL : worst;
    Indices kept;
    worst = 0;
    for (const Index place : stream.permutation(length(active))) {
      const Index i = active[place];
      if (!(diagonal[i] + penalty > 0)) continue;
      const double miss = targets[i] - products.score(i) - level - penalty * sum;
      const double value = clamped(dual[i] + miss / (diagonal[i] + penalty), targets[i], cost);
      if (value != dual[i] || std::abs(miss) < held) kept.push_back(i);
      if (value == dual[i]) continue;
      worst = std::max(worst, std::abs(miss));
      products.add(i, value - dual[i]);
      sum += value - std::exchange(dual[i], value);
    }
    visits += length(active);
    active = std::move(kept);
    level += penalty * sum;
    if (whole && worst < 1e-2) break;
  }
  return dual;
}

}  // namespace

Vector rough_dual(InnerProducts products, const double* targets, double cost, bool intercept) {
  Vector dual = products.has_features()
                    ? smoothed_dual(products.features(), targets, cost, intercept)
                    : ascended_dual(std::move(products), targets, cost, intercept);
  // What is left of the sum comes off the heavier class, first where a dual is at no bound.
  double sum = intercept ? std::accumulate(dual.begin(), dual.end(), 0.0) : 0;
  for (const bool any : {false, true}) {
    for (Index i = 0; i < length(dual); ++i) {
      if (sum * targets[i] <= 0 || (!any && std::abs(dual[i]) == cost)) continue;
      const double value = clamped(dual[i] - sum, targets[i], cost);
      sum += value - std::exchange(dual[i], value);
    }
  }
  return dual;
}

}  // namespace interpolearn
