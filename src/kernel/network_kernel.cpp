#include "kernel/network_kernel.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "linalg/points.h"
#include "linalg/products.h"
#include "support/error.h"
#include "support/memory.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

// An activation with no closed form goes by Mehler's formula: E f(u) f(v) is the sum over k of
// a_k(u) a_k(v) rho^k, with a_k the Hermite coefficients at each variance. Those come from the
// midpoint rule, which for a smooth f converges faster than any power.
constexpr Index kTerms = 256;
constexpr Index kNodes = 1536;
constexpr double kReach = 12;

double node(Index m) { return kReach * (2 * (real(m) + 0.5) / kNodes - 1); }

// The normalised Hermite polynomials at the nodes, times the weights.
Matrix weighted_hermite() {
  Matrix table(kNodes, kTerms);
  for (Index m = 0; m < kNodes; ++m) {
    const double t = node(m);
    table(m, 0) = kReach / kNodes * kAbsMean * std::exp(-t * t / 2);
    table(m, 1) = t * table(m, 0);
    for (Index k = 2; k < kTerms; ++k) {
      table(m, k) =
          (t * table(m, k - 1) - std::sqrt(real(k - 1)) * table(m, k - 2)) / std::sqrt(real(k));
    }
  }
  return table;
}

// A row for each variance. Two more terms, one even and one odd, hold all that the series leaves
// out, so that the kernel stays exact on its diagonal and positive semi-definite.
Matrix hermite_coefficients(const Activation& activation, bool derivative,
                            const Vector& variances) {
  const Matrix table = weighted_hermite();
  Matrix coefficients = Matrix::zeros(length(variances), kTerms + 2);
  parallel_ranges(coefficients.rows, Tiles::kSide, [&](Index first, Index count) {
    const Matrix values(kNodes, count);
    for (Index i = 0; i < count; ++i) {
      for (Index m = 0; m < kNodes; ++m) values(m, i) = std::sqrt(variances[first + i]) * node(m);
    }
    derivative ? activation.differentiate(values) : activation.apply(values);
    const MatrixView own = coefficients.row_range(first, count);
    add_product(Form::kAtB, 1, values, table, own.col_range(0, kTerms));
    for (Index i = 0; i < count; ++i) {
      std::array<double, 2> rest{};
      for (Index m = 0; m < kNodes; ++m) {
        const double mirrored = values(kNodes - 1 - m, i);
        rest[0] += table(m, 0) * std::pow((values(m, i) + mirrored) / 2, 2);
        rest[1] += table(m, 0) * std::pow((values(m, i) - mirrored) / 2, 2);
      }
      for (Index k = 0; k < kTerms; ++k) rest[k % 2] -= own(i, k) * own(i, k);
      for (Index k = 0; k < 2; ++k) own(i, kTerms + k) = std::sqrt(std::max(rest[k], 0.0));
    }
  });
  return coefficients;
}

// What one layer needs to know of each point by itself.
struct Layer {
  Vector variances;
  Matrix values;  // the Hermite coefficients of the activation and its derivative, if needed
  Matrix slopes;
};

class NetworkTiles final : public Tiles {
 public:
  NetworkTiles(Architecture architecture, bool tangent, ConstView x, ConstView z)
      : net_(std::move(architecture)),
        tangent_(tangent),
        x_(x),
        z_(z),
        x_layers_(layers_of(x_)),
        z_layers_(layers_of(z_)) {}

  void fill(Index i, Index j, MatrixView out) const override {
    inner_products(x_, i, z_, j, out);
    std::array<double, kSide> covariance{}, slopes{};
    for (Index k = 0; k < out.cols; ++k) {
      check_cancelled();
      double* result = out.col(k);
      affine(1 / real(x_.dimension()), result, out.rows);
      std::copy_n(result, out.rows, covariance.begin());
      for (Index l = 0; l < net_.depth; ++l) {
        expectations(x_layers_[l], i, out.rows, z_layers_[l], j + k, covariance.data(),
                     slopes.data());
        affine(1, covariance.data(), out.rows);
        if (!tangent_) continue;
        kernels().scale_each(result, slopes.data(), out.rows);
        std::copy_n(covariance.begin(), out.rows, result);
        axpy(net_.sigma_w * net_.sigma_w, slopes.data(), result, out.rows);
      }
      if (!tangent_) std::copy_n(covariance.begin(), out.rows, result);
    }
  }

 private:
  void affine(double scale, double* values, Index count) const {
    kernels().affine(net_.sigma_w * net_.sigma_w * scale, net_.sigma_b * net_.sigma_b, values,
                     count);
  }

  // Turns the covariances of some rows with one point into E f(u) f(v), and gives E f'(u) f'(v).
  void expectations(const Layer& rows, Index first, Index count, const Layer& other, Index point,
                    double* covariance, double* slopes) const {
    const double* variances = &rows.variances[first];
    const double variance = other.variances[point];
    const Activation& activation = net_.activation;
    if (activation.has_closed_moments()) {
      return kernels().gaussian_moments(activation.moments(), variances, variance, covariance,
                                        slopes, count);
    }
    if (activation.kind == Activation::kPureAbs) {
      kernels().gaussian_moments({false, 0, kAbsScale * kAbsScale}, variances, variance, covariance,
                                 slopes, count);
      for (Index m = 0; m < count; ++m) {
        covariance[m] +=
            std::pow(kAbsScale * kAbsMean, 2) * (1 - std::sqrt(variances[m]) - std::sqrt(variance));
      }
      return;
    }
    for (Index m = 0; m < count; ++m) {
      const double reach = std::sqrt(variances[m] * variance);
      covariance[m] = reach > 0 ? std::clamp(covariance[m] / reach, -1.0, 1.0) : 0;
    }
    const auto sum = [&](const Matrix& own, const Matrix& theirs, double* out) {
      kernels().hermite_series(own.row_range(first, count), &theirs(point, 0), theirs.stride,
                               covariance, out);
    };
    if (tangent_) sum(rows.slopes, other.slopes, slopes);
    sum(rows.values, other.values, covariance);
  }

  // A point's variances come from the same code as its covariances, so duplicates agree exactly.
  std::vector<Layer> layers_of(const Points& points) const {
    Vector variances = squared_norms(points);
    affine(1 / real(points.dimension()), variances.data(), points.size());
    require_doubles(real(net_.depth) * real(points.size()),
                    "Use fewer rows at a time, or a smaller `depth`.");
    std::vector<Layer> layers(net_.depth);
    const Activation& activation = net_.activation;
    for (Layer& layer : layers) {
      layer.variances = variances;
      if (!activation.has_closed_moments() && activation.kind != Activation::kPureAbs) {
        layer.values = hermite_coefficients(activation, false, variances);
        if (tangent_) layer.slopes = hermite_coefficients(activation, true, variances);
      }
      check_cancelled();
      parallel_each(points.size(), 100, [&](Index i) {
        double slope = 0;
        expectations(layer, i, 1, layer, i, &variances[i], &slope);
      });
      affine(1, variances.data(), points.size());
    }
    return layers;
  }

  Architecture net_;
  bool tangent_;
  Points x_;
  Points z_;
  std::vector<Layer> x_layers_;
  std::vector<Layer> z_layers_;
};

}  // namespace

Kernel network_kernel(const Architecture& architecture, bool tangent) {
  return [=](ConstView x, ConstView z) -> std::unique_ptr<Tiles> {
    require_intact(architecture.depth >= 0 && architecture.depth <= 10000);
    return std::make_unique<NetworkTiles>(architecture, tangent, x, z);
  };
}

}  // namespace interpolearn
