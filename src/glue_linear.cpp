#include <algorithm>

#include "glue.h"
#include "glue_kernel.h"
#include "linear/linear_model.h"
#include "support/error.h"
#include "support/memory.h"

using namespace interpolearn;

namespace {

DesignOptions to_options(const Rcpp::List& settings) {
  return {Rcpp::as<bool>(settings["intercept"]), Rcpp::as<bool>(settings["standardize"])};
}

// The cost of decomposing x and solving for `sides` right-hand sides.
double operations(ConstView x, Index sides) {
  return real(x.rows) * real(x.cols) * real(4 * std::min(x.rows, x.cols) + 4 * sides + 20);
}

Rcpp::NumericMatrix to_table(const std::vector<Assessment>& path) {
  Rcpp::NumericMatrix table(static_cast<int>(path.size()), 4);
  for (int s = 0; s < table.nrow(); ++s) {
    table(s, 0) = path[s].train;
    table(s, 1) = path[s].leave_one_out;
    table(s, 2) = path[s].gcv;
    table(s, 3) = path[s].degrees_of_freedom;
  }
  Rcpp::colnames(table) = Rcpp::CharacterVector{"train", "loo", "gcv", "effective_parameters"};
  return table;
}

}  // namespace

Rcpp::List interpolearn::to_r(const LinearModel& model) {
  return Rcpp::List::create(
      Rcpp::Named("lambda") = model.lambdas, Rcpp::Named("centre") = model.centre,
      Rcpp::Named("coefficients") = to_r(model.coefficients), Rcpp::Named("levels") = model.levels,
      Rcpp::Named("squared_norms") = model.squared_norms,
      Rcpp::Named("path") = to_table(model.path), Rcpp::Named("residuals") = to_r(model.residuals));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_linear_fit(const Rcpp::NumericMatrix& x, const Rcpp::NumericMatrix& y,
                          const Rcpp::NumericVector& lambda, const Rcpp::List& settings,
                          bool assessed, const Rcpp::List& job) {
  const ConstView xs = view(x), ys = view(y);
  const Vector lambdas = to_vector(lambda);
  const DesignOptions options = to_options(settings);
  LinearModel model;
  run_job(job, operations(xs, ys.cols * (lambdas.empty() ? 200 : length(lambdas))), [&] {
    require_intact(xs.rows == ys.rows && xs.rows > 0 && ys.cols > 0);
    model = fit_linear(xs, ys, lambdas, options, assessed);
  });
  return to_r(model);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_centred_product(const Rcpp::NumericMatrix& x,
                                        const Rcpp::NumericVector& centre,
                                        const Rcpp::NumericMatrix& coefficients,
                                        const Rcpp::List& job) {
  const ConstView xs = view(x), weights = view(coefficients);
  const Vector middle = to_vector(centre);
  Matrix result;
  run_job(job, real(xs.rows) * real(xs.cols) * real(weights.cols + 2), [&] {
    require_intact(length(middle) == xs.cols && weights.rows == xs.cols);
    require_doubles(3 * real(xs.rows) * real(weights.cols), "Predict fewer rows at a time.");
    result = centred_product(xs, middle.data(), weights);
  });
  return to_r(result);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_centred_crossproduct(const Rcpp::NumericMatrix& x,
                                             const Rcpp::NumericVector& centre,
                                             const Rcpp::NumericMatrix& weights,
                                             const Rcpp::List& job) {
  const ConstView xs = view(x), ws = view(weights);
  const Vector middle = to_vector(centre);
  return to_r(job_result(job, real(xs.rows) * real(xs.cols) * real(ws.cols + 2), [&] {
    require_intact(length(middle) == xs.cols && ws.rows == xs.rows);
    return centred_crossproduct(xs, middle.data(), ws);
  }));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_linear_smoother(const Rcpp::NumericMatrix& x,
                                        const Rcpp::NumericMatrix& queries, double lambda,
                                        const Rcpp::List& settings, const Rcpp::List& job) {
  const ConstView xs = view(x), zs = view(queries);
  const DesignOptions options = to_options(settings);
  Matrix weights;
  run_job(job, operations(xs, zs.rows), [&] {
    require_intact(xs.cols == zs.cols && xs.rows > 0);
    weights = linear_smoother(xs, zs, lambda, options);
  });
  return to_r(weights);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_linear_conditioning(const Rcpp::NumericMatrix& x, const Rcpp::List& settings,
                                   const Rcpp::List& job) {
  const ConstView xs = view(x);
  const DesignOptions options = to_options(settings);
  Conditioning result;
  run_job(job, 4 * operations(xs, 0), [&] {
    require_intact(xs.rows > 0);
    result = linear_conditioning(xs, options);
  });
  return Rcpp::List::create(
      Rcpp::Named("rank") = static_cast<int>(result.rank),
      Rcpp::Named("condition_number") = result.rank > 0 ? result.condition_number : NA_REAL);
}
