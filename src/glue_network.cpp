#include <algorithm>
#include <numeric>

#include "glue.h"
#include "glue_descent.h"
#include "glue_kernel.h"
#include "network/network_objective.h"
#include "support/memory.h"

using namespace interpolearn;

namespace {

Network to_network(const Rcpp::List& shape) {
  return {to_indices(shape["sizes"]), to_vector(shape["weight_scales"]),
          to_vector(shape["bias_scales"]), to_activation(shape["activation"])};
}

// Runs `passes` over the rows of x, once the parts are known to agree.
void run_network(const Rcpp::List& shape, const Network& network, const Vector& theta, ConstView x,
                 double passes, const Rcpp::List& job, const std::function<void()>& work) {
  run_job(job, operations_with(shape, passes * 10 * real(x.rows) * real(length(theta))), [&] {
    const Index layers = network.layers();
    require_intact(layers > 0 && length(network.weight_scales) == layers &&
                   length(network.bias_scales) == layers && network.sizes[0] == x.cols &&
                   *std::min_element(network.sizes.begin(), network.sizes.end()) > 0 &&
                   network.parameters() == length(theta));
    work();
  });
}

NetworkObjective objective_of(const Network& network, ConstView x, ConstView targets, Loss loss) {
  require_intact(x.rows > 0 && targets.rows == x.rows && targets.cols == network.sizes.back());
  return {network, x, targets, loss};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_network_outputs(const Rcpp::List& shape, const Rcpp::NumericVector& theta,
                                        const Rcpp::NumericMatrix& x, const Rcpp::List& job) {
  const Network network = to_network(shape);
  const Vector at = to_vector(theta);
  const ConstView xs = view(x);
  Matrix outputs;
  run_network(shape, network, at, xs, 1, job,
              [&] { outputs = network_outputs(network, at.data(), xs); });
  return to_r(outputs);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_tangent_kernel(const Rcpp::List& shape, const Rcpp::NumericVector& theta,
                                       const Rcpp::NumericMatrix& x,
                                       const Rcpp::IntegerVector& outputs, int split,
                                       const Rcpp::List& job) {
  const Network network = to_network(shape);
  const Vector at = to_vector(theta);
  const ConstView xs = view(x);
  const Indices which = to_indices(outputs);
  Matrix kernel;
  run_network(shape, network, at, xs, real(xs.rows), job, [&] {
    require_intact(length(which) == xs.rows && split <= xs.rows);
    for (const Index output : which) require_intact(output < network.sizes.back());
    const Index units = std::accumulate(network.sizes.begin(), network.sizes.end(), Index{0});
    require_doubles(3 * real(xs.rows) * real(units + split), "Use fewer rows.");
    kernel = tangent_kernel(network, at.data(), xs, which, split);
  });
  return to_r(kernel);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_network_train(const Rcpp::List& shape, const Rcpp::NumericVector& theta,
                             const Rcpp::NumericMatrix& x, const Rcpp::NumericMatrix& targets,
                             const Rcpp::List& settings, const Rcpp::NumericVector& kept,
                             const Rcpp::NumericVector& stored, const Rcpp::List& job) {
  const Network network = to_network(shape);
  const Vector start = to_vector(theta);
  const ConstView xs = view(x), ys = view(targets);
  const Loss loss = to_loss(settings["loss"]);
  const Key key = to_key(settings["key"]);
  Rule rule = to_rule(settings);
  rule.depth = real(network.layers() - 1);
  Schedule schedule = to_schedule(settings, kept);
  schedule.stored.assign(stored.begin(), stored.end());
  schedule.enough = Rcpp::as<double>(settings["enough"]);
  Path path;
  run_network(shape, network, start, xs, real(schedule.kept.back() + 3), job, [&] {
    NetworkObjective objective = objective_of(network, xs, ys, loss);
    path = descend(objective, rule, schedule, start, key);
  });
  return to_r(path);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_network_hessian_times(
    const Rcpp::List& shape, const Rcpp::NumericVector& theta, const Rcpp::NumericMatrix& x,
    const Rcpp::NumericMatrix& targets, const Rcpp::List& loss,
    const Rcpp::NumericVector& direction, const Rcpp::List& job) {
  const Network network = to_network(shape);
  const Vector at = to_vector(theta), along = to_vector(direction);
  const ConstView xs = view(x), ys = view(targets);
  const Loss measure = to_loss(loss);
  Vector result;
  run_network(shape, network, at, xs, 3, job, [&] {
    require_intact(along.size() == at.size());
    result = objective_of(network, xs, ys, measure).hessian_times(at, along);
  });
  return Rcpp::wrap(result);
}
