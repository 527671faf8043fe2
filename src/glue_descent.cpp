#include "glue_descent.h"

#include <algorithm>

#include "descent/linear_objective.h"
#include "linear/row_space.h"
#include "support/error.h"
#include "support/parallel.h"

using namespace interpolearn;

Loss interpolearn::to_loss(const Rcpp::List& loss) {
  return {static_cast<Loss::Kind>(Rcpp::as<int>(loss["code"])), Rcpp::as<double>(loss["delta"])};
}

Rule interpolearn::to_rule(const Rcpp::List& settings) {
  return {static_cast<Rule::Kind>(Rcpp::as<int>(settings["rule"])), settings["step"],
          settings["momentum"], settings["clip"]};
}

Schedule interpolearn::to_schedule(const Rcpp::List& settings, const Rcpp::NumericVector& kept) {
  require_intact(
      std::all_of(kept.begin(), kept.end(), [](double t) { return t >= 0 && t <= 1e15; }));
  const Indices iterations(kept.begin(), kept.end());
  const int batch = settings["batch"];
  if (iterations.empty()) Rcpp::stop("A descent needs an iteration to stop at.");
  return {iterations,        iterations,          batch, settings["tolerance"],
          settings["least"], settings["rounding"]};
}

Rcpp::List interpolearn::to_r(const Path& path) {
  return Rcpp::List::create(Rcpp::Named("converged") = path.end == Path::kConverged,
                            Rcpp::Named("diverged") = path.end == Path::kDiverged,
                            Rcpp::Named("iterations") = real(path.iterations),
                            Rcpp::Named("coefficients") = to_r(path.coefficients),
                            Rcpp::Named("log_losses") = path.log_losses);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_row_space(const Rcpp::NumericMatrix& x, const Rcpp::NumericVector& centre,
                         bool intercept, const Rcpp::List& job) {
  const ConstView xs = view(x);
  const Vector middle = to_vector(centre);
  Rcpp::NumericMatrix design =
      blank_matrix(xs.rows, std::min(xs.rows, xs.cols + (intercept ? 1 : 0)));
  const MatrixView room = writable(design);
  const RowSpace space =
      job_result(job, 10 * real(xs.rows) * real(xs.cols) * real(std::min(xs.rows, xs.cols)), [&] {
        require_intact(length(middle) == xs.cols && xs.rows > 0 && all_finite(xs));
        return row_space(xs, middle, intercept, room);
      });
  if (space.design.cols < room.cols) design = to_r(space.design);
  return Rcpp::List::create(Rcpp::Named("basis") = to_r(space.basis),
                            Rcpp::Named("weights") = to_r(space.weights),
                            Rcpp::Named("design") = design,
                            Rcpp::Named("curvatures") = Vector{space.least, space.largest});
}

// The largest squared norm of a row.
// [[Rcpp::export(rng = false)]]
double cpp_longest_row(const Rcpp::NumericMatrix& x, const Rcpp::List& job) {
  const ConstView xs = view(x);
  Vector squares(xs.rows + 1);
  run_job(job, real(xs.rows) * real(xs.cols), [&] {
    parallel_ranges(xs.rows, 2048, [&](Index first, Index count) {
      for (Index j = 0; j < xs.cols; ++j)
        kernels().add_squared_gaps(&xs(first, j), 0, &squares[first], count);
    });
  });
  return *std::max_element(squares.begin(), squares.end());
}

// A path for each column of targets and of starts.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_descend(const Rcpp::NumericMatrix& x, const Rcpp::NumericMatrix& targets,
                       const Rcpp::NumericMatrix& starts, const Rcpp::List& settings,
                       const Rcpp::NumericVector& kept, const Rcpp::List& job) {
  const ConstView xs = view(x), ys = view(targets), from = view(starts);
  const Loss loss = to_loss(settings["loss"]);
  const Rule rule = to_rule(settings);
  const Schedule schedule = to_schedule(settings, kept);
  const Key key = to_key(settings["key"]);
  require_intact(xs.rows == ys.rows && from.rows == xs.cols && from.cols == ys.cols &&
                 schedule.batch <= xs.rows);
  std::vector<Path> paths(ys.cols);
  const double passes =
      real(schedule.kept.back() + 1) * real(rule.kind == Rule::kNewton ? xs.cols : 4);
  run_job(job, passes * real(ys.cols) * real(xs.rows) * real(xs.cols + 50), [&] {
    const Matrix points = schedule.batch > 0 ? Matrix::transpose_of(xs) : Matrix();
    parallel_ranges(ys.cols, 1, [&](Index k, Index) {
      LinearObjective objective(xs, points, ys.col(k), loss, rule.kind == Rule::kNewton);
      paths[k] = descend(objective, rule, schedule, {from.col(k), from.col(k) + from.rows}, key);
    });
  });
  Rcpp::List result(ys.cols);
  for (Index k = 0; k < ys.cols; ++k) result[k] = to_r(paths[k]);
  return result;
}

// The logarithm of the mean loss, and its slopes up to a common factor.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_loss(const Rcpp::List& loss, const Rcpp::NumericVector& targets,
                    const Rcpp::NumericVector& scores) {
  Vector slopes = to_vector(scores);
  require_intact(targets.size() == scores.size());
  const Loss::Value value =
      to_loss(loss).differentiate(targets.begin(), slopes.data(), length(slopes));
  return Rcpp::List::create(Rcpp::Named("log") = value.log(), Rcpp::Named("slopes") = slopes);
}
