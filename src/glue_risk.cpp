#include <limits>
#include <map>
#include <string>

#include "glue.h"
#include "risk/bidiagonal_curve.h"
#include "risk/data_curve.h"
#include "risk/draws.h"
#include "risk/simulated_curve.h"
#include "risk/spectral_ridge.h"
#include "support/memory.h"
#include "support/parallel.h"

using namespace interpolearn;

namespace {

Sweep to_sweep(const Rcpp::List& settings) {
  const Rcpp::IntegerVector n = settings["n"], p = settings["p"];
  const Rcpp::NumericVector lambda = settings["lambda"];
  std::vector<Setting> all(n.size());
  for (Index i = 0; i < length(all); ++i) all[i] = {n[i], p[i], lambda[i]};
  return Sweep(std::move(all));
}

// From list(design, df, root); the root must outlive the result.
DesignLaw to_law(const Rcpp::List& law) {
  const std::map<std::string, Entries::Law> laws = {{"gaussian", Entries::kGaussian},
                                                    {"rademacher", Entries::kRademacher},
                                                    {"t", Entries::kStudent},
                                                    {"uniform", Entries::kUniform}};
  return {{laws.at(Rcpp::as<std::string>(law["design"])), Rcpp::as<double>(law["df"])},
          view(law["root"])};
}

Rcpp::IntegerVector from_one(const Indices& positions) {
  Rcpp::IntegerVector result(positions.size());
  for (Index i = 0; i < length(positions); ++i) result[i] = static_cast<int>(positions[i] + 1);
  return result;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_simulated_curve(const Rcpp::List& settings, const Rcpp::List& law,
                                        const Rcpp::NumericVector& theta,
                                        const Rcpp::NumericVector& key,
                                        const Rcpp::IntegerVector& replicates,
                                        const Rcpp::List& job) {
  const Sweep sweep = to_sweep(settings);
  const DesignLaw design = to_law(law);
  const Vector truth = to_vector(theta);
  const Key root = to_key(key);
  const Indices wanted = to_indices(replicates);
  Matrix results;
  run_job(job, kLong, [&] { results = simulated_curve(sweep, design, truth, root, wanted); });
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

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_bidiagonal_curve(const Rcpp::List& settings, const Rcpp::NumericVector& key,
                                         const Rcpp::IntegerVector& replicates,
                                         const Rcpp::List& job) {
  const Sweep sweep = to_sweep(settings);
  const Key root = to_key(key);
  const Indices wanted = to_indices(replicates);
  Matrix results;
  run_job(job, kLong, [&] { results = bidiagonal_curve(sweep, root, wanted); });
  return to_r(results);
}

// The design and the standard normal noise of one replicate.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_draw_rows(int n, int p, const Rcpp::List& law, const Rcpp::NumericVector& key,
                         int replicate, const Rcpp::List& job) {
  const Key own = to_key(key).child(replicate);
  const DesignLaw design = to_law(law);
  Matrix x, noise;
  run_job(job, real(n) * real(p) * real(10 + design.root.cols), [&] {
    require_doubles(2 * real(n) * real(p), "Draw fewer rows or columns.");
    x = draw_design(own, n, p, design);
    noise = draw_entries(own.child(Purpose::kNoise), n, 1, {});
  });
  return Rcpp::List::create(Rcpp::Named("x") = to_r(x), Rcpp::Named("noise") = to_r(noise));
}

// Six positive words, to seed R's generator for the user's code in one replicate.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_seed_words(const Rcpp::NumericVector& key, int replicate, int use) {
  Stream stream(to_key(key).child(replicate).child(Purpose::kHost).child(use));
  Rcpp::IntegerVector words(6);
  for (int& word : words)
    word = static_cast<int>(1 + stream.below(std::numeric_limits<int>::max()));
  return words;
}

// The order in which one replicate takes the rows and columns of a data set.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_draw_orders(int rows, int columns, const Rcpp::NumericVector& key, int replicate) {
  const Key own = to_key(key).child(replicate);
  return Rcpp::List::create(
      Rcpp::Named("rows") = from_one(draw_order(own, Purpose::kRows, rows)),
      Rcpp::Named("columns") = from_one(draw_order(own, Purpose::kColumns, columns)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_spectral_ridge(const Rcpp::NumericVector& eigenvalues,
                              const Rcpp::NumericVector& energies, const Rcpp::NumericVector& n,
                              const Rcpp::NumericVector& lambda, const Rcpp::List& job) {
  const Vector values = to_vector(eigenvalues), signal = to_vector(energies);
  const Vector rows = to_vector(n), lambdas = to_vector(lambda);
  Vector bias(rows.size()), variance(rows.size());
  run_job(job, 100 * real(length(values)) * real(length(rows)), [&] {
    parallel_each(length(rows), 32 * length(values), [&](Index i) {
      const SpectralRisk risk = spectral_ridge(values, signal, rows[i], lambdas[i]);
      bias[i] = risk.bias;
      variance[i] = risk.variance;
    });
  });
  return Rcpp::List::create(Rcpp::Named("bias") = bias, Rcpp::Named("variance") = variance);
}
