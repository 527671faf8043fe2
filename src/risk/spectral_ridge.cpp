#include "risk/spectral_ridge.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace interpolearn {
namespace {

// The k at which n lambda / k + sum e / (e + k) = n, by Newton's method on log k within a bracket.
double effective_ridge(const Vector& eigenvalues, double n, double lambda) {
  const double least = *std::min_element(eigenvalues.begin(), eigenvalues.end());
  const double total = std::accumulate(eigenvalues.begin(), eigenvalues.end(), 0.0);
  double low = lambda > 0 ? std::log(lambda) - 1
                          : std::log(least) + std::log((real(length(eigenvalues)) - n) / n) - 1;
  double high = std::log(lambda + total / n) + 1;
  double at = high - 1;
  for (int iteration = 0; iteration < 200; ++iteration) {
    const double k = std::exp(at), penalty = n * (lambda / k);
    // Terms near 1 enter as 1 minus a small part, so that the root stays sharp at p = n.
    double whole = -n, parts = 0, slope = penalty;
    for (const double e : eigenvalues) {
      const double part = std::min(e, k) / (e + k);
      whole += e > k ? 1 : 0;
      parts += e > k ? -part : part;
      slope += part * (1 - part);
    }
    const double excess = penalty + whole + parts, step = excess / slope;
    if (std::abs(step) < 1e-8) return k * std::exp(step);
    (excess > 0 ? low : high) = at;
    // Far from the root its steps can crawl, so then every other one is a halving.
    const bool trusted =
        at + step > low && at + step < high && (iteration < 10 || iteration % 2 == 0);
    at = trusted ? at + step : (low + high) / 2;
  }
  return std::exp(at);
}

}  // namespace

SpectralRisk spectral_ridge(const Vector& eigenvalues, const Vector& energies, double n,
                            double lambda) {
  const double p = real(length(eigenvalues));
  if (std::isinf(lambda) || p == 0)
    return {std::accumulate(energies.begin(), energies.end(), 0.0), 0};
  if (lambda == 0 && p <= n) return {0, p / (n - p)};
  const double k = effective_ridge(eigenvalues, n, lambda);
  double bias = 0, squares = 0, mixed = 0;
  for (Index j = 0; j < length(eigenvalues); ++j) {
    const double kept = eigenvalues[j] / (eigenvalues[j] + k), lost = k / (eigenvalues[j] + k);
    bias += energies[j] * lost * lost;
    squares += kept * kept;
    mixed += kept * lost;
  }
  const double slack = lambda / k + mixed / n;  // 1 - q, with no subtraction
  return {bias / slack, squares / n / slack};
}

}  // namespace interpolearn
