#pragma once

#include <functional>
#include <vector>

#include "support/matrix.h"

namespace interpolearn {

// One point of a curve: a fit to the first n rows and p columns of a replicate's data.
struct Setting {
  Index n;
  Index p;
  double lambda;
};

// Settings that differ only in a growing size, so that one pass can serve them.
struct Line {
  bool grows_columns;
  Setting last;
  Indices sizes;
  Indices settings;
};

// Settings that differ only in lambda, so that one decomposition serves them.
struct Shape {
  Index n;
  Index p;
  Vector lambdas;
  Indices settings;
};

// Divides distinct settings into lines, where that pays, and shapes.
class Sweep {
 public:
  explicit Sweep(std::vector<Setting> settings);

  const std::vector<Setting>& settings() const { return settings_; }
  Index size() const { return length(settings_); }
  Index most_rows() const { return most_rows_; }
  Index most_columns() const { return most_columns_; }
  Index largest_square() const { return largest_square_; }

  // `along` marks the settings of a line that it has solved; all others go to `at`.
  using Solved = std::vector<char>;
  void run(const std::function<void(const Line&, Solved&)>& along,
           const std::function<void(const Shape&)>& at) const;

 private:
  std::vector<Line> lines(bool grows_columns) const;

  std::vector<Setting> settings_;
  std::vector<Line> lines_;
  Index most_rows_ = 0;
  Index most_columns_ = 0;
  Index largest_square_ = 0;
};

// Calls body(replicate, results) for each replicate in parallel, where `results` has `measures`
// rows and a column for each setting. Returns them side by side.
// `doubles` is the working memory of one replicate.
Matrix for_each_replicate(const Indices& replicates, Index measures, Index settings, double doubles,
                          const std::function<void(Index, MatrixView)>& body);

}  // namespace interpolearn
