#include "forest/sample.h"

#include <algorithm>
#include <cmath>

namespace interpolearn {

Sample Sampling::draw(Index tree) const {
  // A row of weight zero is as if it were not there, so it is never drawn.
  std::vector<Row> eligible;
  for (Index i = 0; i < rows; ++i) {
    if (case_weights.empty() || case_weights[i] > 0) eligible.push_back(static_cast<Row>(i));
  }
  if (!bootstrap && fraction == 1) return {eligible, case_weights};

  Sample sample{{}, Vector(rows)};
  Stream stream(tree_key(tree).child(Purpose::kRows));
  const Index pool = length(eligible);
  const Index draws = std::min(pool, std::max(Index{1}, Index{std::lround(fraction * real(pool))}));
  for (Index k = 0; k < draws; ++k) {
    if (!bootstrap) std::swap(eligible[k], eligible[k + stream.below(pool - k)]);
    const Row row = eligible[bootstrap ? stream.below(pool) : k];
    sample.weights[row] += case_weights.empty() ? 1 : case_weights[row];
  }
  for (Index i = 0; i < rows; ++i) {
    if (sample.weights[i] > 0) sample.rows.push_back(static_cast<Row>(i));
  }
  return sample;
}

}  // namespace interpolearn
