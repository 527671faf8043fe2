#include <algorithm>
#include <cmath>

#include "glue.h"
#include "glue_kernel.h"
#include "margin/max_margin.h"
#include "support/error.h"
#include "support/memory.h"
#include "support/parallel.h"

using namespace interpolearn;

// One classifier for each column of targets. With a `centre` the kernel is the linear one about it,
// and the weights are given too.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_max_margin(const Rcpp::List& kernel, const Rcpp::NumericMatrix& x,
                          const Rcpp::NumericVector& centre, const Rcpp::NumericMatrix& targets,
                          double cost, bool intercept, const Rcpp::List& job) {
  const Kernel function = to_kernel(kernel);
  const ConstView xs = view(x), ys = view(targets);
  const Vector middle = to_vector(centre);
  const bool linear = !middle.empty(), features = linear && xs.cols < xs.rows;
  std::vector<Margin> margins(ys.cols);
  Matrix duals, weights;
  run_job(job, operations_with(kernel, 10 * std::pow(real(xs.rows), 2) * real(xs.rows + xs.cols)),
          [&] {
            require_intact(xs.rows == ys.rows && (!linear || length(middle) == xs.cols));
            const double side = real(features ? xs.cols + 1 : xs.rows);
            require_doubles(side * (real(xs.rows) + side * real(concurrency(ys.cols))),
                            "Use fewer rows.");
            Matrix centred(linear ? xs.rows : 0, xs.cols), columns;
            if (linear) subtract_centre(xs, middle.data(), centred);
            if (features) {
              columns = Matrix::transpose_of(centred);
            } else if (linear) {
              columns = gram(Form::kABt, centred);
              mirror_lower(columns);
            } else {
              columns = Matrix(xs.rows, xs.rows);
              fill_kernel_matrix(function, xs, xs, columns);
            }
            duals = Matrix::zeros(xs.rows, ys.cols);
            parallel_ranges(ys.cols, 1, [&](Index k, Index) {
              margins[k] = max_margin({columns, features}, ys.col(k), cost, intercept);
              std::copy(margins[k].dual.begin(), margins[k].dual.end(), duals.col(k));
            });
            if (linear) weights = product(Form::kAtB, centred, duals);
          });
  const auto each = [&](auto Margin::*part) {
    Vector values;
    for (const Margin& margin : margins) values.push_back(margin.*part);
    return values;
  };
  return Rcpp::List::create(
      Rcpp::Named("separable") = each(&Margin::separable), Rcpp::Named("dual") = to_r(duals),
      Rcpp::Named("weights") = to_r(weights), Rcpp::Named("levels") = each(&Margin::level),
      Rcpp::Named("squared_norms") = each(&Margin::squared_norm),
      Rcpp::Named("gaps") = each(&Margin::gap));
}
