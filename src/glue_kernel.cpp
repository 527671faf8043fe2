#include "glue_kernel.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>

#include "kernel/feature_model.h"
#include "kernel/kernel_model.h"
#include "linalg/distances.h"
#include "support/error.h"
#include "support/job.h"
#include "support/memory.h"
#include "support/parallel.h"

namespace interpolearn {
namespace {

bool holds_function(SEXP value) {
  for (R_xlen_t i = 0; TYPEOF(value) == VECSXP && i < Rf_xlength(value); ++i) {
    if (holds_function(VECTOR_ELT(value, i))) return true;
  }
  return Rf_isFunction(value) != 0;
}

// Each layer of a network, or level of a forest, repeats the work of a plain kernel.
double layers_of(const Rcpp::List& description) {
  double depth =
      description.containsElementNamed("depth") ? Rcpp::as<double>(description["depth"]) : 1;
  for (const char* part : {"first", "second"}) {
    if (description.containsElementNamed(part)) depth += layers_of(description[part]);
  }
  return std::max(1.0, depth);
}

// The R side has checked that the result is finite, and of this size.
void receive(const Rcpp::NumericVector& values, MatrixView out) {
  if (values.size() != out.rows * out.cols)
    Rcpp::stop("A function gave a result of the wrong size.");
  for (Index j = 0; j < out.cols; ++j)
    std::copy_n(values.begin() + j * out.rows, out.rows, out.col(j));
}

FeatureMap to_feature_map(const Rcpp::List& features) {
  FeatureMap map{to_key(features["key"]), std::nullopt, false, 1, {}};
  if (Rcpp::as<std::string>(features["type"]) == "fourier") {
    map.bandwidth = features["bandwidth"];
    map.centre = to_vector(features["centre"]);
  } else {
    map.activation = to_activation(features["activation"]);
    map.sphere = Rcpp::as<std::string>(features["weights"]) == "sphere";
  }
  return map;
}

double pair_operations(ConstView x, ConstView z) {
  return real(x.rows) * real(z.rows) * real(2 * x.cols + 100);
}

}  // namespace

double operations_with(const Rcpp::List& description, double operations) {
  return holds_function(description) ? kLong : operations * layers_of(description);
}

HostMap to_host_map(SEXP function) {
  if (Rf_isNull(function) != 0) return {};
  return [function](MatrixView values) {
    on_host([&] { receive(Rcpp::Function(function)(to_r(values)), values); });
  };
}

Activation to_activation(const Rcpp::List& activation) {
  const std::map<std::string, Activation::Kind> kinds = {{"leaky", Activation::kLeaky},
                                                         {"pure_abs", Activation::kPureAbs},
                                                         {"erf", Activation::kErf},
                                                         {"tanh", Activation::kTanh},
                                                         {"function", Activation::kHost}};
  return {kinds.at(Rcpp::as<std::string>(activation["kind"])),
          Rcpp::as<double>(activation["slope"]), to_host_map(activation["call"])};
}

Architecture to_architecture(const Rcpp::List& network) {
  return {Rcpp::as<int>(network["depth"]), to_activation(network["activation"]),
          Rcpp::as<double>(network["sigma_w"]), Rcpp::as<double>(network["sigma_b"])};
}

Kernel to_kernel(const Rcpp::List& kernel) {
  const auto type = Rcpp::as<std::string>(kernel["type"]);
  const auto number = [&](const char* name) { return Rcpp::as<double>(kernel[name]); };
  if (type == "polynomial") {
    return polynomial_kernel(Rcpp::as<int>(kernel["degree"]), number("scale"), number("offset"),
                             to_vector(kernel["centre"]));
  }
  if (type == "radial")
    return radial_kernel(number("smoothness"), number("bandwidth"), to_host_map(kernel["call"]));
  if (type == "nngp" || type == "ntk")
    return network_kernel(to_architecture(kernel), type == "ntk");
  if (type == "forest")
    return centered_forest_kernel(Rcpp::as<int>(kernel["depth"]), view(kernel["domain"]));
  if (type == "precomputed") return precomputed_kernel();
  if (type == "constant") return constant_kernel(number("value"));
  if (type == "function") {
    return host_kernel(
        [function = static_cast<SEXP>(kernel["call"])](ConstView x, ConstView z, MatrixView out) {
          on_host([&] { receive(Rcpp::Function(function)(to_r(x), to_r(z)), out); });
        });
  }
  return combined_kernel(type == "product", to_kernel(kernel["first"]),
                         to_kernel(kernel["second"]));
}

}  // namespace interpolearn

using namespace interpolearn;

// [[Rcpp::export(rng = false)]]
double cpp_median_distance(const Rcpp::NumericMatrix& x, const Rcpp::List& job) {
  const ConstView xs = view(x);
  return job_result(job, pair_operations(xs, xs), [&] { return median_distance(xs); });
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_activate(const Rcpp::List& activation, const Rcpp::NumericMatrix& values,
                                 const Rcpp::List& job) {
  const Activation function = to_activation(activation);
  Rcpp::NumericMatrix result = Rcpp::clone(values);
  const MatrixView out = writable(result);
  run_job(job, operations_with(activation, 0), [&] { function.apply(out); });
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_kernel_matrix(const Rcpp::List& kernel, const Rcpp::NumericMatrix& x,
                                      const Rcpp::NumericMatrix& z, const Rcpp::List& job) {
  const Kernel function = to_kernel(kernel);
  const ConstView xs = view(x), zs = view(z);
  Rcpp::NumericMatrix result = blank_matrix(xs.rows, zs.rows);
  const MatrixView out = writable(result);
  run_job(job, operations_with(kernel, pair_operations(xs, zs)), [&] {
    require_intact(xs.cols == zs.cols);
    fill_kernel_matrix(function, xs, zs, out);
  });
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_kernel_times(const Rcpp::List& kernel, const Rcpp::NumericMatrix& x,
                                     const Rcpp::NumericMatrix& z,
                                     const Rcpp::NumericMatrix& coefficients,
                                     const Rcpp::List& job) {
  const Kernel function = to_kernel(kernel);
  const ConstView xs = view(x), zs = view(z), weights = view(coefficients);
  return to_r(job_result(job, operations_with(kernel, pair_operations(xs, zs)), [&] {
    require_intact(xs.cols == zs.cols && weights.rows == xs.rows);
    return kernel_times(function, xs, zs, weights);
  }));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_kernel_fit(const Rcpp::List& kernel, const Rcpp::NumericMatrix& x,
                          const Rcpp::NumericMatrix& y, const Rcpp::NumericVector& lambda,
                          bool intercept, bool assessed, bool factored, const Rcpp::List& job) {
  const Kernel function = to_kernel(kernel);
  const ConstView xs = view(x), ys = view(y);
  const Vector lambdas = to_vector(lambda);
  std::optional<KernelRidge> ridge;
  Rcpp::List result =
      to_r(job_result(job, operations_with(kernel, pair_operations(xs, xs) * 4), [&] {
        require_intact(xs.rows == ys.rows && xs.rows > 0 && !lambdas.empty());
        return ridge.emplace(function, xs, lambdas, intercept).model(ys, assessed);
      }));
  result["rank"] = static_cast<int>(ridge->rank());
  if (const auto kept = ridge->factored(); factored && kept.triangle.rows > 0) {
    Rcpp::NumericMatrix triangle = blank_matrix(kept.triangle.rows, kept.triangle.cols);
    const MatrixView out = writable(triangle);
    run_job(job, real(out.rows) * real(out.cols), [&, from = kept.triangle] {
      parallel_each(out.cols, out.rows, [&](Index j) {
        std::copy_n(&from(j, j), out.rows - j, std::fill_n(out.col(j), j, 0.0));
      });
    });
    result["factored"] = Rcpp::List::create(triangle, kept.means);
  }
  return result;
}

// What a fit says of some queries: their "weights", "variances" or "covariance".
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_kernel_queries(const Rcpp::List& kernel, const Rcpp::NumericMatrix& x,
                                       const Rcpp::NumericMatrix& z, double lambda, bool intercept,
                                       const std::string& what, const Rcpp::List& factored,
                                       const Rcpp::List& job) {
  const Kernel function = to_kernel(kernel);
  const ConstView xs = view(x), zs = view(z);
  const bool kept = factored.size() == 2;
  const Rcpp::NumericMatrix triangle =
      kept ? Rcpp::NumericMatrix(factored[0]) : Rcpp::NumericMatrix(0, 0);
  const KernelRidge::Factored parts{view(triangle), kept ? to_vector(factored[1]) : Vector()};
  return to_r(
      job_result(job, operations_with(kernel, pair_operations(xs, xs) * real(zs.rows)), [&] {
        require_intact(xs.cols == zs.cols && xs.rows > 0);
        const KernelRidge ridge = kept ? KernelRidge(function, xs, lambda, intercept, parts)
                                       : KernelRidge(function, xs, {lambda}, intercept);
        if (what == "variances") return Matrix::copy_of({ridge.variances(zs).data(), zs.rows});
        return what == "weights" ? ridge.smoother(zs) : ridge.covariance(zs);
      }));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_kernel_spectrum(const Rcpp::List& kernel, const Rcpp::NumericMatrix& x,
                               const Rcpp::NumericMatrix& y, bool intercept,
                               const Rcpp::List& job) {
  const Kernel function = to_kernel(kernel);
  const ConstView xs = view(x), ys = view(y);
  const Spectrum result = job_result(job, kLong, [&] {
    require_intact(xs.rows == ys.rows && xs.rows > 0);
    return kernel_spectrum(function, xs, ys, intercept);
  });
  return Rcpp::List::create(Rcpp::Named("values") = result.values,
                            Rcpp::Named("coordinates") = to_r(result.coordinates));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_feature_matrix(const Rcpp::List& features, const Rcpp::NumericMatrix& x,
                                       int width, const Rcpp::List& job) {
  const FeatureMap map = to_feature_map(features);
  const ConstView xs = view(x);
  return to_r(job_result(job, kLong, [&] {
    require_doubles(3 * real(xs.rows) * real(width), "Use fewer rows, or a smaller `width`.");
    return map.features(xs, 0, width);
  }));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_features_times(const Rcpp::List& features, const Rcpp::NumericMatrix& x,
                                       const Rcpp::NumericMatrix& coefficients,
                                       const Rcpp::List& job) {
  const FeatureMap map = to_feature_map(features);
  const ConstView xs = view(x), weights = view(coefficients);
  return to_r(job_result(job, operations_with(features, pair_operations(xs, weights)),
                         [&] { return map.times(xs, weights); }));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_features_fit(const Rcpp::List& features, const Rcpp::NumericMatrix& x,
                            const Rcpp::NumericMatrix& y, const Rcpp::IntegerVector& widths,
                            const Rcpp::NumericVector& lambda, bool intercept, bool assessed,
                            const Rcpp::List& job) {
  const FeatureMap map = to_feature_map(features);
  const ConstView xs = view(x), ys = view(y);
  const FeatureSettings settings{to_indices(widths), to_vector(lambda), intercept, assessed};
  const double operations = pair_operations(xs, xs) * real(settings.widths.back()) / 25;
  return to_r(job_result(job, operations_with(features, operations), [&] {
    require_intact(xs.rows == ys.rows && xs.rows > 0);
    return fit_features(map, xs, ys, settings);
  }));
}
