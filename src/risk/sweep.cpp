#include "risk/sweep.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "support/memory.h"
#include "support/parallel.h"

namespace interpolearn {

Sweep::Sweep(std::vector<Setting> settings) : settings_(std::move(settings)) {
  for (const Setting& s : settings_) {
    most_rows_ = std::max(most_rows_, s.n);
    most_columns_ = std::max(most_columns_, s.p);
    largest_square_ = std::max(largest_square_, std::min(s.n, s.p));
  }
  const auto saved_fits = [](const std::vector<Line>& candidates) {
    Index saved = 0;
    for (const Line& line : candidates) saved += length(line.sizes) - 1;
    return saved;
  };
  std::vector<Line> by_columns = lines(true);
  std::vector<Line> by_rows = lines(false);
  lines_ = std::move(saved_fits(by_columns) >= saved_fits(by_rows) ? by_columns : by_rows);
}

std::vector<Line> Sweep::lines(bool grows_columns) const {
  std::set<double> lambdas;
  std::map<std::pair<Index, double>, std::map<Index, Index>> groups;
  for (Index i = 0; i < size(); ++i) {
    const Setting& s = settings_[i];
    lambdas.insert(s.lambda);
    // The shift n lambda changes with n, so penalised fits are not nested in their rows.
    if (grows_columns) groups[{s.n, s.lambda}][s.p] = i;
    if (!grows_columns && s.lambda == 0) groups[{s.p, 0}][s.n] = i;
  }
  std::vector<Line> result;
  for (const auto& [fixed, members] : groups) {
    // With many lambdas, a decomposition for each size is cheaper than a pass for each lambda.
    if (members.size() < 2 * lambdas.size() || (!grows_columns && lambdas.size() > 1)) continue;
    Line line{grows_columns, settings_[members.rbegin()->second], {}, {}};
    for (const auto& [member_size, setting] : members) {
      line.sizes.push_back(member_size);
      line.settings.push_back(setting);
    }
    result.push_back(std::move(line));
  }
  return result;
}

void Sweep::run(const std::function<void(const Line&, Solved&)>& along,
                const std::function<void(const Shape&)>& at) const {
  Solved solved(settings_.size(), 0);
  for (const Line& line : lines_) along(line, solved);

  std::map<std::pair<Index, Index>, std::map<double, Index>> groups;
  for (Index i = 0; i < size(); ++i) {
    if (solved[i] == 0) groups[{settings_[i].n, settings_[i].p}][settings_[i].lambda] = i;
  }
  for (const auto& [sides, members] : groups) {
    check_cancelled();
    Shape shape{sides.first, sides.second, {}, {}};
    for (const auto& [lambda, setting] : members) {
      shape.lambdas.push_back(lambda);
      shape.settings.push_back(setting);
    }
    at(shape);
  }
}

Matrix for_each_replicate(const Indices& replicates, Index measures, Index settings, double doubles,
                          const std::function<void(Index, MatrixView)>& body) {
  const Index count = length(replicates);
  const double kept = 2 * real(measures) * real(settings) * real(count);
  require_doubles(kept + doubles, "Use a smaller `n`, `p` or `reps`.");
  Matrix results(measures, settings * count);
  const auto run = [&](Index r) {
    body(replicates[r], results.col_range(r * settings, settings));
    ++current_job().steps_done;
  };
  // Replicates too large to hold side by side take turns, and share the threads within.
  const double together = kept + doubles * real(concurrency(count));
  if (together * sizeof(double) <= current_job().memory_limit) {
    parallel_for(count, run);
  } else {
    for (Index r = 0; r < count; ++r) run(r);
  }
  return results;
}

}  // namespace interpolearn
