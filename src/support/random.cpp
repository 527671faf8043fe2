#include "support/random.h"

#include <algorithm>
#include <cmath>

namespace interpolearn {
namespace {

double bell(double x) { return std::exp(-x * x / 2); }

// Marsaglia and Tsang's ziggurat: layers of equal area that cover the bell curve.
// Layer i has half-width edge[i]; the lowest one includes the tail.
struct Ziggurat {
  static constexpr std::size_t kLayers = 256;
  static constexpr double kTailStart = 3.6541528853610088;
  std::array<double, kLayers + 1> edge{};
  std::array<double, kLayers + 1> height{};

  Ziggurat() {
    const double tail = std::sqrt(std::acos(0.0)) * std::erfc(kTailStart / std::sqrt(2.0));
    const double area = kTailStart * bell(kTailStart) + tail;
    edge[0] = area / bell(kTailStart);
    edge[1] = kTailStart;
    for (std::size_t i = 2; i < kLayers; ++i) {
      edge[i] = std::sqrt(-2 * std::log(bell(edge[i - 1]) + area / edge[i - 1]));
    }
    std::transform(edge.begin(), edge.end(), height.begin(), bell);
  }
};

const Ziggurat ziggurat;

}  // namespace

double Stream::normal() {
  const std::uint64_t word = bits();
  const std::size_t layer = word % Ziggurat::kLayers;
  const double x = real(static_cast<std::int64_t>(word) >> 11) * 0x1p-52 * ziggurat.edge[layer];
  return std::abs(x) < ziggurat.edge[layer + 1] ? x : normal_from_edge(layer, x);
}

double Stream::normal_from_edge(std::size_t layer, double x) {
  if (layer == 0) {
    for (;;) {
      const double beyond = -std::log(uniform()) / Ziggurat::kTailStart;
      if (-2 * std::log(uniform()) > beyond * beyond) {
        return std::copysign(Ziggurat::kTailStart + beyond, x);
      }
    }
  }
  const double low = ziggurat.height[layer];
  return low + uniform() * (ziggurat.height[layer + 1] - low) < bell(x) ? x : normal();
}

double Stream::chi_square(double degrees) {
  if (degrees < 2) return chi_square(degrees + 2) * std::pow(uniform(), 2 / degrees);
  // Marsaglia and Tsang's gamma: the cube of a shifted normal, nearly always accepted.
  const double d = degrees / 2 - 1.0 / 3;
  const double c = 1 / std::sqrt(9 * d);
  for (;;) {
    const double x = normal();
    const double root = 1 + c * x;
    if (root <= 0) continue;
    const double v = root * root * root;
    const double u = uniform();
    // The log of the acceptance ratio is -(x^2 c)^2 / 12 to first order, which spares the
    // logarithms for all but a few of the draws with many degrees of freedom.
    const double square = x * x * c;
    if (root > 0.5 && u < 1 - square * square / 4) return 2 * d * v;
    if (std::log(u) < x * x / 2 + d * (1 - v + std::log(v))) return 2 * d * v;
  }
}

void Stream::fill_normal(double* out, Index count) {
  for (Index i = 0; i < count; ++i) out[i] = normal();
}

void Stream::fill_signs(double* out, Index count) {
  for (Index first = 0; first < count; first += 64) {
    std::uint64_t word = bits();
    for (Index i = first; i < std::min(count, first + 64); ++i, word >>= 1) {
      out[i] = real(static_cast<Index>(word & 1) * 2 - 1);
    }
  }
}

Indices Stream::permutation(Index count) {
  Indices order = sequence(count);
  for (Index i = 0; i + 1 < count; ++i) std::swap(order[i], order[i + below(count - i)]);
  return order;
}

}  // namespace interpolearn
