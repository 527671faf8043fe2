// A stable partition with no branch on the data. Only kernels_table.h includes this.
#pragma once

#include <cstdint>
#include <cstring>

#include "support/matrix.h"

namespace interpolearn::INTERPOLEARN_ISA {
namespace {

using Item = std::uint32_t;

// For each set of eight flags, the places of the set ones.
struct Packings {
  Item places[256][8] = {};
  constexpr Packings() {
    for (unsigned mask = 0; mask < 256; ++mask) {
      for (Item bit = 0, next = 0; bit < 8; ++bit) {
        if ((mask >> bit & 1) != 0) places[mask][next++] = bit;
      }
    }
  }
};

// Writes every item to the next free place on both sides; only its own side moves on. So up to
// eight places beyond each side's end are overwritten. Returns the number that went right.
inline Index part_chunk(const Item* from, Index count, const std::uint8_t* flags, Item* left,
                        Item* right) {
  Index i = 0;
  Index sent = 0;
#if INTERPOLEARN_LANES == 4
  static constexpr Packings kPackings;
  for (; i + 8 <= count; i += 8) {
    unsigned mask = 0;
#pragma GCC unroll 8
    for (Index k = 7; k >= 0; --k) mask = 2 * mask + flags[from[i + k]];
    const __m256i items = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from + i));
    const __m256i set =
        _mm256_loadu_si256(reinterpret_cast<const __m256i*>(kPackings.places[mask]));
    const __m256i clear =
        _mm256_loadu_si256(reinterpret_cast<const __m256i*>(kPackings.places[mask ^ 255]));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(right + sent),
                        _mm256_permutevar8x32_epi32(items, set));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(left + i - sent),
                        _mm256_permutevar8x32_epi32(items, clear));
    sent += __builtin_popcount(mask);
  }
#endif
  for (; i < count; ++i) {
    const Item item = from[i];
    const Index flag = flags[item];
    left[i - sent] = right[sent] = item;
    sent += flag;
  }
  return sent;
}

inline void partition(const Item* from, Index count, Index left, const std::uint8_t* flags,
                      Item* to) {
  constexpr Index kChunk = 1024;
  Item lefts[kChunk];
  Item rights[kChunk];
  Item* right = to + left;
  for (Index first = 0; first < count; first += kChunk) {
    const Index size = count - first < kChunk ? count - first : kChunk;
    // In a single chunk the left side can overrun, since the right side is written after it.
    const Index sent = part_chunk(from + first, size, flags, count <= kChunk ? to : lefts, rights);
    if (count > kChunk) std::memcpy(to, lefts, (size - sent) * sizeof(Item));
    std::memcpy(right, rights, sent * sizeof(Item));
    to += size - sent;
    right += sent;
  }
}

}  // namespace
}  // namespace interpolearn::INTERPOLEARN_ISA
