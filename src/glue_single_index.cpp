#include "descent/gauss_newton.h"
#include "glue_descent.h"
#include "glue_kernel.h"

using namespace interpolearn;

namespace {

Link to_link(const Rcpp::List& link) {
  return {static_cast<Link::Kind>(Rcpp::as<int>(link["code"])), to_host_map(link["call"])};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_link(const Rcpp::List& link, const Rcpp::NumericVector& index,
                             const Rcpp::List& job) {
  const Link function = to_link(link);
  Vector values = to_vector(index);
  run_job(job, operations_with(link, 20 * real(length(values))),
          [&] { function.apply(values.data(), values.data(), length(values)); });
  return values;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_gauss_newton(const Rcpp::NumericMatrix& design, const Rcpp::NumericVector& targets,
                            const Rcpp::NumericVector& index, const Rcpp::List& link, bool monotone,
                            const Rcpp::List& loss, int iterations, const Rcpp::List& job) {
  const ConstView xs = view(design);
  const double* ys = targets.begin();
  const Vector start = to_vector(index);
  Link function = to_link(link);
  function.monotone = monotone;
  const Loss measure = to_loss(loss);
  const double operations = real(iterations) * real(xs.rows) * (real(xs.cols * xs.cols) + 100);
  const IndexFit fit = job_result(job, operations_with(link, operations), [&] {
    return gauss_newton(xs, ys, start, function, measure, iterations);
  });
  return Rcpp::List::create(Rcpp::Named("move") = fit.move,
                            Rcpp::Named("iterations") = static_cast<int>(fit.iterations),
                            Rcpp::Named("converged") = fit.converged);
}
