#include <algorithm>
#include <cmath>
#include <map>
#include <string>

#include "glue.h"
#include "linalg/points.h"
#include "neighbors/rules.h"
#include "support/error.h"
#include "support/memory.h"

using namespace interpolearn;

namespace {

// From list(kind, exponent, sizes), whose ascending sizes are counts or bandwidths.
LocalRule to_rule(const Rcpp::List& rule) {
  const auto kind = Rcpp::as<std::string>(rule["kind"]);
  const double exponent = rule["exponent"];
  if (kind == "nearest") return nearest_rule(to_indices(rule["sizes"]), exponent);
  const std::map<std::string, Window> windows = {{"singular", Window::kSingular},
                                                 {"box", Window::kBox},
                                                 {"Epanechnikov", Window::kEpanechnikov},
                                                 {"Gaussian", Window::kGaussian}};
  return window_rule(windows.at(kind), exponent, to_vector(rule["sizes"]));
}

// Runs work() as a job on the training rows x, for this many queries.
template <class Work>
auto with_rows(ConstView x, Index queries, const Rcpp::List& job, const Work& work) {
  return job_result(job, real(x.rows) * real(x.cols + 5) * real(queries + 10), [&] {
    require_intact(x.rows > 0 && x.cols > 0);
    require_doubles(real(x.rows + queries) * real(5 * x.cols + 10), "Use fewer rows or columns.");
    return work();
  });
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_local_means(const Rcpp::List& rule, const Rcpp::NumericMatrix& x,
                                    const Rcpp::NumericMatrix& y,
                                    const Rcpp::NumericMatrix& queries,
                                    const Rcpp::NumericVector& fallback, const Rcpp::List& job) {
  const LocalRule local = to_rule(rule);
  const ConstView xs = view(x), ys = view(y), zs = view(queries);
  const Vector empty = to_vector(fallback);
  return to_r(with_rows(xs, zs.rows, job, [&] {
    require_intact(zs.cols == xs.cols && ys.rows == xs.rows && length(empty) == ys.cols);
    return local_means(local, xs, ys, zs, empty);
  }));
}

// `rows` count from 0.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_left_out_means(const Rcpp::List& rule, const Rcpp::NumericMatrix& x,
                                       const Rcpp::NumericMatrix& y,
                                       const Rcpp::IntegerVector& rows, const Rcpp::List& job) {
  const LocalRule local = to_rule(rule);
  const ConstView xs = view(x), ys = view(y);
  const Indices wanted = to_indices(rows);
  return to_r(with_rows(xs, length(wanted), job,
                        [&] { return left_out_means(local, Sites(xs), ys, wanted); }));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_local_weights(const Rcpp::List& rule, const Rcpp::NumericMatrix& x,
                             const Rcpp::NumericMatrix& queries, const Rcpp::List& job) {
  const LocalRule local = to_rule(rule);
  const ConstView xs = view(x), zs = view(queries);
  return to_r(with_rows(xs, zs.rows, job, [&] {
    require_intact(zs.cols == xs.cols);
    return local_weights(local, Sites(xs), zs);
  }));
}

// A column for each query. Rows count from 0.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_nearest_rows(const Rcpp::NumericMatrix& x, const Rcpp::NumericMatrix& queries,
                            int count, const Rcpp::List& job) {
  const ConstView xs = view(x), zs = view(queries);
  Rcpp::IntegerMatrix rows(count, queries.nrow());
  Rcpp::NumericMatrix distances(count, queries.nrow());
  int* row = rows.begin();
  double* distance = distances.begin();
  with_rows(xs, zs.rows, job, [&] {
    require_intact(zs.cols == xs.cols);
    nearest_rows(Sites(xs), zs, count, row, distance);
    return true;
  });
  return Rcpp::List::create(Rcpp::Named("index") = rows, Rcpp::Named("distance") = distances);
}

// At most `count` rows, from 0, chosen by their values alone.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_sample_rows(const Rcpp::NumericMatrix& x, int count,
                                    const Rcpp::List& job) {
  const ConstView xs = view(x);
  const Indices rows = job_result(job, 0, [&] { return sample_rows(xs, count); });
  return {rows.begin(), rows.end()};
}
