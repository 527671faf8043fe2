#include "forest/ranks.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <numeric>

#include "support/parallel.h"

namespace interpolearn {
namespace {

using Keys = std::vector<std::uint64_t>;

// Sorts the first `count` keys by the `bits` above their low word, stably.
void radix_sort(Keys& keys, Keys& spare, Index count, int bits) {
  const int widest = count < 512 ? 8 : 11;
  const int passes = (bits + widest - 1) / widest;
  std::array<Row, 2048> starts;  // only the used part is cleared
  for (int pass = 0; pass < passes; ++pass) {
    const int width = (bits + passes - 1) / passes;
    const int shift = 32 + pass * width;
    const std::uint64_t mask = (std::uint64_t{1} << width) - 1;
    std::fill_n(starts.begin(), mask + 1, 0);
    for (Index i = 0; i < count; ++i) ++starts[keys[i] >> shift & mask];
    std::exclusive_scan(starts.begin(), starts.begin() + mask + 1, starts.begin(), Row{0});
    for (Index i = 0; i < count; ++i) spare[starts[keys[i] >> shift & mask]++] = keys[i];
    keys.swap(spare);
  }
}

// The high word of a double, as an integer in the same order.
std::uint64_t ordered_high_word(double value) {
  std::uint64_t bits = 0;
  value += 0;  // -0 becomes 0
  std::memcpy(&bits, &value, sizeof bits);
  return (bits >> 63 != 0 ? ~bits : bits | std::uint64_t{1} << 63) >> 32 << 32;
}

void order_column(const double* x, Index n, Row* order) {
  Keys keys(n);
  Keys spare(n);
  for (Index i = 0; i < n; ++i) keys[i] = ordered_high_word(x[i]) | static_cast<Row>(i);
  radix_sort(keys, spare, n, 32);
  for (Index i = 0; i < n; ++i) order[i] = static_cast<Row>(keys[i]);
  const auto smaller = [&](Row a, Row b) { return x[a] < x[b]; };
  for (Index first = 0, last = 0; first < n; first = last) {
    while (last < n && keys[last] >> 32 == keys[first] >> 32) ++last;
    if (!std::is_sorted(order + first, order + last, smaller)) {
      std::stable_sort(order + first, order + last, smaller);
    }
  }
}

// Each row's place is the number of smaller keys: no branch depends on the data.
template <Index Groups>
void sort_by_counting(const Row* ranks, const Row* rows, Index count, Row* sorted) {
  using Group = std::int32_t __attribute__((vector_size(16)));
  std::array<std::int32_t, 4 * Groups> keys{};
  for (Index i = 0; i < count; ++i) keys[i] = static_cast<std::int32_t>(ranks[rows[i]] << 5 | i);
  Group groups[Groups];
  Group places[Groups] = {};
  std::memcpy(groups, keys.data(), sizeof groups);
  for (Index i = 0; i < count; ++i) {
#pragma GCC unroll 8
    for (Index g = 0; g < Groups; ++g) places[g] -= groups[g] > keys[i];
  }
  std::memcpy(keys.data(), places, sizeof places);
  for (Index i = 0; i < count; ++i) sorted[keys[i]] = rows[i];
}

}  // namespace

Ranks::Ranks(ConstView x)
    : x_(x),
      ranks_(x.rows * x.cols),
      orders_(x.rows * x.cols),
      distinct_(x.cols),
      few_(std::clamp(x.rows / 8, Index{32}, kFewValues)),
      examples_(few_ * x.cols) {
  parallel_each(x.cols, 16 * x.rows, [&](Index j) {
    Row* order = &orders_[j * x.rows];
    order_column(x.col(j), x.rows, order);
    Row rank = 0;
    for (Index i = 0; i < x.rows; ++i) {
      rank += i > 0 && x(order[i], j) != x(order[i - 1], j) ? 1 : 0;
      ranks_[j * x.rows + order[i]] = rank;
      if (rank < few_) examples_[j * few_ + rank] = order[i];
    }
    distinct_[j] = rank + 1;
  });
}

double midpoint(double lower, double upper) {
  const double middle = lower / 2 + upper / 2;
  return middle >= lower && middle < upper ? middle : lower;
}

const Row* NodeSorter::sort(const Ranks& ranks, Index feature, const Row* rows, Index count,
                            Index place) {
  if (length(keys_) < count) {
    keys_.resize(count);
    spare_.resize(count);
    sorted_.resize(4 * count);
  }
  const Row* of = ranks.of(feature);
  Row* sorted = &sorted_[place * count];
  if (count <= 4) {
    sort_by_counting<1>(of, rows, count, sorted);
  } else if (count <= 8) {
    sort_by_counting<2>(of, rows, count, sorted);
  } else if (count <= 16) {
    sort_by_counting<4>(of, rows, count, sorted);
  } else if (count <= 32) {
    sort_by_counting<8>(of, rows, count, sorted);
  } else {
    for (Index i = 0; i < count; ++i) keys_[i] = std::uint64_t{of[rows[i]]} << 32 | rows[i];
    radix_sort(keys_, spare_, count, 64 - __builtin_clzll(ranks.distinct(feature)));
    for (Index i = 0; i < count; ++i) sorted[i] = static_cast<Row>(keys_[i]);
  }
  return sorted;
}

}  // namespace interpolearn
