#include <limits>
#include <string>

#include "glue.h"
#include "risk/data_curve.h"
#include "risk/draws.h"
#include "risk/simulated_curve.h"
#include "support/memory.h"

using namespace interpolearn;

namespace {

constexpr double kLong = std::numeric_limits<double>::infinity();

Sweep to_sweep(const Rcpp::List& settings) {
  const Rcpp::IntegerVector n = settings["n"], p = settings["p"];
  const Rcpp::NumericVector lambda = settings["lambda"];
  std::vector<Setting> all(n.size());
  for (Index i = 0; i < length(all); ++i) all[i] = {n[i], p[i], lambda[i]};
  return Sweep(std::move(all));
}

Entries to_entries(const std::string& design) {
  return design == "rademacher" ? Entries::kRademacher : Entries::kGaussian;
}

Rcpp::IntegerVector from_one(const Indices& positions) {
  Rcpp::IntegerVector result(positions.size());
  for (Index i = 0; i < length(positions); ++i) result[i] = static_cast<int>(positions[i] + 1);
  return result;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_simulated_curve(const Rcpp::List& settings, const std::string& design,
                                        const Rcpp::NumericVector& theta,
                                        const Rcpp::NumericVector& key,
                                        const Rcpp::IntegerVector& replicates,
                                        const Rcpp::List& job) {
  const Sweep sweep = to_sweep(settings);
  const Vector truth = to_vector(theta);
  const Key root = to_key(key);
  const Indices wanted = to_indices(replicates);
  Matrix results;
  run_job(job, kLong,
          [&] { results = simulated_curve(sweep, to_entries(design), truth, root, wanted); });
  return to_r(results);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_data_curve(const Rcpp::List& settings, const Rcpp::NumericMatrix& x,
                                   const Rcpp::NumericMatrix& y, bool classes, bool intercept,
                                   const Rcpp::NumericVector& key,
                                   const Rcpp::IntegerVector& replicates, const Rcpp::List& job) {
  const Sweep sweep = to_sweep(settings);
  const Dataset data{view(x), view(y), classes};
  const Key root = to_key(key);
  const Indices wanted = to_indices(replicates);
  Matrix results;
  run_job(job, kLong, [&] { results = data_curve(sweep, data, intercept, root, wanted); });
  return to_r(results);
}

// The design and the standard normal noise of one replicate.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_draw_linear(int n, int p, const std::string& design, const Rcpp::NumericVector& key,
                           int replicate, const Rcpp::List& job) {
  const Key own = to_key(key).child(replicate);
  Matrix x, noise;
  run_job(job, 10 * real(n) * real(p), [&] {
    require_doubles(2 * real(n) * real(p), "Use a smaller `n` or `p`.");
    x = draw_design(own, n, p, to_entries(design));
    noise = draw_entries(own.child(Purpose::kNoise), n, 1, Entries::kGaussian);
  });
  return Rcpp::List::create(Rcpp::Named("x") = to_r(x), Rcpp::Named("noise") = to_r(noise));
}

// The order in which one replicate takes the rows and columns of a data set.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_draw_orders(int rows, int columns, const Rcpp::NumericVector& key, int replicate) {
  const Key own = to_key(key).child(replicate);
  return Rcpp::List::create(
      Rcpp::Named("rows") = from_one(draw_order(own, Purpose::kRows, rows)),
      Rcpp::Named("columns") = from_one(draw_order(own, Purpose::kColumns, columns)));
}
