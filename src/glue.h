#pragma once

#include <Rcpp/Lightest>
#include <functional>

#include "support/matrix.h"
#include "support/random.h"
#include "support/sparse_rows.h"

// What every entry point needs to pass between R and the core.
namespace interpolearn {

// Runs `work`, which must not touch R, under the limits in `job` (see R/job.R).
// `operations` is a rough count: only long work is worth a supervising thread.
void run_job(const Rcpp::List& job, double operations, const std::function<void()>& work);

template <class Work>
auto job_result(const Rcpp::List& job, double operations, const Work& work) {
  decltype(work()) result{};
  run_job(job, operations, [&] { result = work(); });
  return result;
}

// The matrix must already hold doubles: a converted copy would not outlive the call.
inline ConstView view(const Rcpp::NumericMatrix& x) { return {x.begin(), x.nrow(), x.ncol()}; }

inline Vector to_vector(const Rcpp::NumericVector& x) { return {x.begin(), x.end()}; }

inline Indices to_indices(const Rcpp::IntegerVector& x) { return {x.begin(), x.end()}; }

// From the two 32-bit halves that draw_key() gives.
Key to_key(const Rcpp::NumericVector& halves);

// Uninitialised, for work that writes its result in place.
Rcpp::NumericMatrix blank_matrix(Index rows, Index cols);
inline MatrixView writable(Rcpp::NumericMatrix& x) { return {x.begin(), x.nrow(), x.ncol()}; }

Rcpp::NumericMatrix to_r(ConstView matrix);

// list(i, j, x, fallback), with places counted from 0.
Rcpp::List to_r(const SparseMatrix& matrix);

// For work whose cost is hard to foresee.
constexpr double kLong = 1e300;

}  // namespace interpolearn
