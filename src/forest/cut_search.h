#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "forest/batches.h"
#include "forest/ranks.h"
#include "forest/tree.h"
#include "support/matrix.h"

// The best cut of one node along one feature, by the search that suits the feature.
namespace interpolearn {

struct Cut {
  static constexpr double kConstant = -2;  // the feature does not vary in the node
  static constexpr double kNoRoom = -1;    // it does, but every cut leaves too small a leaf

  double score = kConstant;
  Row lower = 0;  // rows with the values on either side
  Row upper = 0;
};

struct CutLimits {
  Index count;  // rows in the node
  Index leaf_size;
  double tolerance;  // scores this close are tied, and the first one stands

  bool allows(Index left) const { return left >= leaf_size && count - left >= leaf_size; }
};

template <class Score>
Cut search_sorted(const Score& score, const Row* sorted, const Row* ranks, const CutLimits& limits,
                  double* scratch) {
  if (ranks[sorted[0]] == ranks[sorted[limits.count - 1]]) return {};
  typename Score::Scan scan(score, scratch);
  for (Index i = 0; i + 1 < limits.leaf_size; ++i) scan.add(sorted[i]);
  double bar = Cut::kNoRoom / 2;
  Index best = 0;
  Row previous = ranks[sorted[limits.leaf_size - 1]];
  for (Index left = limits.leaf_size; left <= limits.count - limits.leaf_size; ++left) {
    scan.add(sorted[left - 1]);
    const Row next = ranks[sorted[left]];
    // The rare condition comes first, since ties are unpredictable.
    const double value = scan.score();
    if (value > bar && next != previous) {
      bar = value + limits.tolerance;
      best = left;
    }
    previous = next;
  }
  if (best == 0) return {Cut::kNoRoom};
  return {bar - limits.tolerance, sorted[best - 1], sorted[best]};
}

// `bins` has room for kFewValues bins, and is all zeros before and after.
template <class Score>
Cut search_counted(const Score& score, const Row* rows, const Ranks& all_ranks, Index feature,
                   const CutLimits& limits, double* bins, double* scratch) {
  const Row* ranks = all_ranks.of(feature);
  const Index width = score.width();
  std::array<std::uint64_t, kFewValues / 64> occupied{};
  std::uint64_t low = 0;  // the first word, which can stay in a register
  const bool one_word = all_ranks.distinct(feature) <= 64;
  read_then_write<4>(
      limits.count, [&](Index i) { return std::pair(ranks[rows[i]], score.entry(rows[i])); },
      [&](Index /*i*/, const auto& item) {
        const std::uint64_t bit = std::uint64_t{1} << item.first % 64;
        low |= bit;
        if (!one_word) occupied[item.first / 64] |= bit;
        score.deposit(item.second, bins + item.first * width);
      });
  if (one_word) occupied[0] = low;
  std::array<Row, kFewValues> sizes;  // needed only for leaves of more than one row
  if (limits.leaf_size > 1) {
    sizes.fill(0);
    for (Index i = 0; i < limits.count; ++i) ++sizes[ranks[rows[i]]];
  }
  typename Score::Scan scan(score, scratch);
  Cut best;
  Index left = 0;
  Index previous = -1;
  for (Index word = 0; word < length(occupied); ++word) {
    for (std::uint64_t bits = occupied[word]; bits != 0; bits &= bits - 1) {
      const Index rank = 64 * word + __builtin_ctzll(bits);
      if (previous >= 0) {
        scan.absorb(bins + previous * width);
        const bool room = limits.leaf_size == 1 || limits.allows(left += sizes[previous]);
        const double value = room ? scan.score() : Cut::kNoRoom;
        if (value > best.score + (best.score > Cut::kNoRoom ? limits.tolerance : 0)) {
          best = {value, all_ranks.row_with(feature, previous), all_ranks.row_with(feature, rank)};
        }
      }
      previous = rank;
    }
  }
  std::fill_n(bins + previous * width, width, 0.0);
  return best;
}

// For one output, as if there were no ties, so that its best score is an upper bound. A cut scores
// s^2 (1/l + 1/r), with s the running sum of the centred outcome and l, r the masses on its sides.
struct PlainScan {
  const double* centred;
  const double* weights;  // or null
  const double* factors;  // without weights, 1/l + 1/r for each l
  double mass;
  CutLimits limits;

  struct Side {
    double sum = 0;
    double mass = 0;
  };

  template <bool Weighted>
  double step(Side& side, Row row, Index left) const {
    side.sum += centred[row];
    if (!Weighted) return side.sum * side.sum * factors[left];
    side.mass += weights[row];
    return side.sum * side.sum * mass / (side.mass * std::max(mass - side.mass, mass * 1e-14));
  }

  // The best scores of `Width` features at once: each sum waits only on its own last step.
  template <bool Weighted, Index Width>
  void scan_together(const Row* const* sorted, double* out) const {
    const Row *a = sorted[0], *b = sorted[1], *c = sorted[2], *d = sorted[3];
    Side sa, sb, sc, sd;
    double ma = 0, mb = 0, mc = 0, md = 0;
    const auto run = [&](Index first, Index last) {
      ma = mb = mc = md = 0;
      for (Index i = first; i < last; ++i) {
        ma = std::max(step<Weighted>(sa, a[i], i + 1), ma);
        if (Width > 1) mb = std::max(step<Weighted>(sb, b[i], i + 1), mb);
        if (Width > 2) mc = std::max(step<Weighted>(sc, c[i], i + 1), mc);
        if (Width > 3) md = std::max(step<Weighted>(sd, d[i], i + 1), md);
      }
    };
    run(0, limits.leaf_size - 1);
    run(limits.leaf_size - 1, limits.count - limits.leaf_size);
    out[0] = ma;
    out[1] = mb;
    out[2] = mc;
    out[3] = md;
  }

  // For `count` of four orders.
  template <bool Weighted>
  void best_scores(const Row* const* sorted, Index count, double* out) const {
    if (count == 1) return scan_together<Weighted, 1>(sorted, out);
    count == 2 ? scan_together<Weighted, 2>(sorted, out) : scan_together<Weighted, 4>(sorted, out);
  }

  // The number of rows left of the first cut that reaches `score`.
  template <bool Weighted>
  Index locate(const Row* sorted, double score) const {
    Side side;
    Index left = 1;
    for (; left < limits.count - limits.leaf_size; ++left) {
      const double value = step<Weighted>(side, sorted[left - 1], left);
      if (value >= score - limits.tolerance && left >= limits.leaf_size) break;
    }
    return left;
  }
};

}  // namespace interpolearn
