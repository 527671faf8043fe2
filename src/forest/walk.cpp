#include "forest/walk.h"

#include <algorithm>

#include "forest/batches.h"
#include "support/error.h"
#include "support/job.h"

namespace interpolearn {

const std::vector<int>& Walker::slots(const TreeView& tree, ConstView x, int* depths) {
  check_cancelled();
  slots_.assign(x.rows, 0);
  if (depths != nullptr) std::fill_n(depths, x.rows, 0);
  const int root = tree.links[0];
  if (root < 0) return slots_;
  moving_.resize(x.rows);
  for (int i = 0; i < x.rows; ++i) moving_[i] = {i, root};

  // Local copies, which the stores below cannot alias.
  Position* const moving = moving_.data();
  int* const slots = slots_.data();
  const TreeView t = tree;
  for (Index count = x.rows, depth = 1; count > 0; ++depth) {
    require_intact(depth <= t.splits);
    for (Index i = 0; i < count && depths != nullptr; ++i) ++depths[moving[i].row];
    Index kept = 0;
    const auto step = [&](Index i) {
      const Position at = moving[i];
      require_intact(at.split < t.splits);
      const Index first = feature_slot(at.split);
      const Index feature = static_cast<unsigned>(t.links[first]);
      require_intact(feature < x.cols);
      const Index slot = first + 1 + (x(at.row, feature) > t.thresholds[at.split] ? 1 : 0);
      return std::array<int, 3>{at.row, static_cast<int>(slot), t.links[slot]};
    };
    read_then_write<8>(count, step, [&](Index /*i*/, const std::array<int, 3>& next) {
      slots[next[0]] = next[1];
      moving[kept] = {next[0], next[2]};
      kept += next[2] >= 0 ? 1 : 0;
    });
    count = kept;
  }
  return slots_;
}

double LeafReader::add_own(const TreeView& tree, Index column, bool by_mass, double* sums) const {
  require_intact(column < tree.values.cols && tree.values.rows == outputs() + 1);
  const double* values = tree.values.col(column);
  const double weight = by_mass ? values[outputs()] : 1;
  for (Index k = 0; k < outputs(); ++k) sums[k] += weight * values[k];
  return weight;
}

}  // namespace interpolearn
