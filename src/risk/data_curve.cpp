#include "risk/data_curve.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "linalg/products.h"
#include "linear/linear_model.h"
#include "linear/nested_fits.h"
#include "linear/ridge_solver.h"
#include "risk/draws.h"

namespace interpolearn {
namespace {

constexpr Index kBatchColumns = 48;

// The share of the rows from n on whose best score, among the classes seen before n, is wrong.
double error_rate(ConstView scores, ConstView indicators, Index n) {
  Indices seen;
  for (Index k = 0; k < indicators.cols; ++k) {
    if (dot(indicators.col(k), indicators.col(k), n) > 0) seen.push_back(k);
  }
  double right = 0;
  for (Index i = n; i < scores.rows; ++i) {
    const auto lower = [&](Index a, Index b) { return scores(i, a) < scores(i, b); };
    right += indicators(i, *std::max_element(seen.begin(), seen.end(), lower));
  }
  return 1 - right / real(scores.rows - n);
}

// Scores fits in batches, so that their predictions are one matrix product.
class Scorer {
 public:
  Scorer(const Sweep& sweep, const Dataset& data, bool intercept, MatrixView results)
      : sweep_(sweep),
        data_(data),
        intercept_(intercept),
        results_(results),
        centre_(data.x.cols),
        batch_(Matrix::zeros(data.x.cols, data.y.cols * ceil_div(kBatchColumns, data.y.cols))) {
    for (Index j = 0; intercept && j < data.x.cols; ++j) centre_[j] = data.x(0, j);
  }

  void add_fit(Index setting, const Design& design, ConstView coefficients) {
    design.restore(coefficients, batch_.corner(0, length(waiting_) * data_.y.cols));
    waiting_.push_back(setting);
    if (length(waiting_) * data_.y.cols == batch_.cols) flush();
  }

  void flush() {
    const Index outputs = data_.y.cols;
    Index width = 0;
    for (const Index setting : waiting_) width = std::max(width, sweep_.settings()[setting].p);
    const MatrixView used = batch_.block(0, 0, width, length(waiting_) * outputs);
    const Matrix scores = centred_product(data_.x.col_range(0, width), centre_.data(), used);
    for (Index k = 0; k < length(waiting_); ++k) {
      double* out = results_.col(waiting_[k]);
      out[kNorm] = std::sqrt(sum_of_squares(used.col_range(k * outputs, outputs)));
      measure(scores.col_range(k * outputs, outputs), sweep_.settings()[waiting_[k]].n, out);
    }
    fill(used, 0);
    waiting_.clear();
  }

 private:
  void measure(MatrixView scores, Index n, double* out) const {
    const Matrix residuals = Matrix::copy_of(data_.y);
    add(-1, scores, residuals);
    for (Index k = 0; intercept_ && k < scores.cols; ++k) {
      const double level = std::accumulate(residuals.col(k), residuals.col(k) + n, 0.0) / real(n);
      for (Index i = 0; i < scores.rows; ++i) {
        scores(i, k) += level;
        residuals(i, k) -= level;
      }
    }
    out[kTrainLoss] = sum_of_squares(residuals.row_range(0, n)) / real(n);
    out[kTestLoss] = sum_of_squares(residuals.corner(n, 0)) / real(scores.rows - n);
    out[kErrorRate] = data_.classes ? error_rate(scores, data_.y, n) : 0;
  }

  const Sweep& sweep_;
  Dataset data_;
  bool intercept_;
  MatrixView results_;
  Vector centre_;
  Matrix batch_;
  Indices waiting_;
};

void along_line(const Dataset& data, bool intercept, const Line& line, Sweep::Solved& solved,
                Scorer& scorer) {
  const Design design(data.x.block(0, 0, line.last.n, line.last.p), {intercept, false});
  const Matrix y = design.contrasts.reduce(data.y.row_range(0, line.last.n));
  const FitSink sink = [&](Index i, ConstView coefficients) {
    scorer.add_fit(line.settings[i], design, coefficients);
    solved[line.settings[i]] = 1;
  };
  // Z lacks the constant columns, and a row if there is an intercept.
  Indices sizes = line.sizes;
  if (line.grows_columns) {
    for (Index& p : sizes) p = design.kept_among(p);
    fit_nested_columns(design, y, sizes, design.shift(line.last.lambda), sink);
  } else {
    for (Index& n : sizes) n -= intercept ? 1 : 0;
    fit_nested_rows(design, y, sizes, sink);
  }
}

void at_shape(const Dataset& data, bool intercept, const Shape& shape, Scorer& scorer) {
  const Design design(data.x.block(0, 0, shape.n, shape.p), {intercept, false});
  const Matrix y = design.contrasts.reduce(data.y.row_range(0, shape.n));
  auto setting = shape.settings.begin();
  for (const auto& solver : ridge_solvers(design, design.shifts(shape.lambdas))) {
    const Matrix b = solver->coefficients(y);
    for (Index j = 0; j < b.cols; j += y.cols) {
      scorer.add_fit(*setting++, design, b.col_range(j, y.cols));
    }
  }
}

}  // namespace

Matrix data_curve(const Sweep& sweep, const Dataset& data, bool intercept, Key key,
                  const Indices& replicates) {
  const double width = real(sweep.most_columns());
  const double doubles = real(data.x.rows) * (width + kBatchColumns + 3 * real(data.y.cols)) +
                         4 * real(sweep.most_rows()) * width;
  const auto replicate = [&](Index r, MatrixView results) {
    const Indices rows = draw_order(key.child(r), Purpose::kRows, data.x.rows);
    Indices columns = draw_order(key.child(r), Purpose::kColumns, data.x.cols);
    columns.resize(sweep.most_columns());
    const Matrix x = gather(data.x, rows, columns);
    const Matrix y = gather(data.y, rows, sequence(data.y.cols));
    const Dataset drawn{x, y, data.classes};
    Scorer scorer(sweep, drawn, intercept, results);
    sweep.run([&](const Line& line,
                  Sweep::Solved& solved) { along_line(drawn, intercept, line, solved, scorer); },
              [&](const Shape& shape) { at_shape(drawn, intercept, shape, scorer); });
    scorer.flush();
  };
  return for_each_replicate(replicates, kDataMeasures, sweep.size(), doubles, replicate);
}

}  // namespace interpolearn
