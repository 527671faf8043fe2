#include <algorithm>

#include "descent/descend.h"
#include "glue.h"
#include "linalg/products.h"
#include "linalg/spectrum.h"
#include "linear/linear_model.h"
#include "linear/orthogonal_form.h"
#include "support/error.h"
#include "support/memory.h"
#include "support/parallel.h"

using namespace interpolearn;

namespace {

Loss to_loss(const Rcpp::List& loss) {
  return {static_cast<Loss::Kind>(Rcpp::as<int>(loss["code"])), Rcpp::as<double>(loss["delta"])};
}

// Orthonormal columns that span the rows of x, centred if there is an intercept.
Matrix row_space(ConstView x, bool intercept) {
  const Design design(x, {intercept, false});
  const Index kept = length(design.kept);
  if (kept == 0 || design.z.rows == 0) return {x.cols, 0};
  const OrthogonalForm form(design);
  Matrix basis = Matrix::identity(form.rank());
  // Where no rotation is needed, none mixes columns of different sizes.
  if (form.rank() < kept) basis = form.v_times(basis);
  Matrix result = Matrix::zeros(x.cols, form.rank());
  for (Index k = 0; k < result.cols; ++k) {
    for (Index j = 0; j < kept; ++j) result(design.kept[j], k) = basis(j, k);
  }
  return result;
}

}  // namespace

// The basis, the rows' coordinates in it, and the extreme eigenvalues of their second moments.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_row_space(const Rcpp::NumericMatrix& x, const Rcpp::NumericVector& centre,
                         bool intercept, const Rcpp::List& job) {
  const ConstView xs = view(x);
  const Vector middle = to_vector(centre);
  Matrix basis, coordinates;
  Vector range{0, 0};
  run_job(job, 10 * real(xs.rows) * real(xs.cols) * real(std::min(xs.rows, xs.cols)), [&] {
    require_intact(length(middle) == xs.cols && xs.rows > 0);
    require_doubles(5 * real(xs.rows) * real(xs.cols), "Use fewer rows or predictors.");
    basis = row_space(xs, intercept);
    coordinates = centred_product(xs, middle.data(), basis);
    if (basis.cols == 0) return;
    const Diagonals moments = tridiagonalize(gram(Form::kAtB, coordinates)).diagonals;
    range = {std::max(0.0, eigenvalue(moments, 0)) / real(xs.rows),
             eigenvalue(moments, basis.cols - 1) / real(xs.rows)};
  });
  return Rcpp::List::create(Rcpp::Named("basis") = to_r(basis),
                            Rcpp::Named("coordinates") = to_r(coordinates),
                            Rcpp::Named("curvatures") = range);
}

// A path for each column of targets and of starts.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_descend(const Rcpp::NumericMatrix& x, const Rcpp::NumericMatrix& targets,
                       const Rcpp::NumericMatrix& starts, const Rcpp::List& settings,
                       const Rcpp::NumericVector& kept, const Rcpp::List& job) {
  const ConstView xs = view(x), ys = view(targets), from = view(starts);
  const auto number = [&](const char* name) { return Rcpp::as<double>(settings[name]); };
  const Loss loss = to_loss(settings["loss"]);
  const Rule rule{static_cast<Rule::Kind>(Rcpp::as<int>(settings["rule"])), number("step"),
                  number("momentum"), number("clip")};
  const Schedule schedule{Indices(kept.begin(), kept.end()), Rcpp::as<int>(settings["batch"]),
                          number("tolerance"), number("least"), number("rounding")};
  const Key key = to_key(settings["key"]);
  require_intact(xs.rows == ys.rows && from.rows == xs.cols && from.cols == ys.cols &&
                 schedule.batch <= xs.rows && !schedule.kept.empty());
  std::vector<Path> paths(ys.cols);
  const double passes =
      real(schedule.kept.back() + 1) * real(rule.kind == Rule::kNewton ? xs.cols : 4);
  run_job(job, passes * real(ys.cols) * real(xs.rows) * real(xs.cols + 50), [&] {
    const Matrix points = Matrix::transpose_of(xs);
    parallel_ranges(ys.cols, 1, [&](Index k, Index) {
      Objective objective(points, ys.col(k), loss);
      paths[k] = descend(objective, rule, schedule, {from.col(k), from.col(k) + from.rows}, key);
    });
  });
  Rcpp::List result(ys.cols);
  for (Index k = 0; k < ys.cols; ++k) {
    result[k] = Rcpp::List::create(Rcpp::Named("converged") = paths[k].end == Path::kConverged,
                                   Rcpp::Named("diverged") = paths[k].end == Path::kDiverged,
                                   Rcpp::Named("iterations") = real(paths[k].iterations),
                                   Rcpp::Named("coefficients") = to_r(paths[k].coefficients),
                                   Rcpp::Named("log_losses") = paths[k].log_losses);
  }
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
