#pragma once

#include <array>
#include <cstdint>

#include "support/matrix.h"

namespace interpolearn {

// What a stream is for. The numbers decide users' seeded results: add, never renumber.
enum class Purpose : std::uint64_t {
  kDesign = 1,
  kNoise = 2,
  kRows = 3,
  kColumns = 4,
  kHost = 5,
  kBidiagonal = 6
};

// The output function of SplitMix64: a bijection in which every bit moves every other.
constexpr std::uint64_t mix(std::uint64_t z) {
  z += 0x9e3779b97f4a7c15U;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
  return z ^ (z >> 31);
}

// A node in a tree of independent streams: one per call, then per replicate, purpose, column...
class Key {
 public:
  explicit Key(std::uint64_t value) : value_(value) {}
  Key child(Index index) const { return Key(mix(mix(value_) ^ static_cast<std::uint64_t>(index))); }
  Key child(Purpose purpose) const { return child(-static_cast<Index>(purpose)); }
  std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_;
};

// Blackman and Vigna's xoshiro256++, with distributions that are the same on every compiler.
class Stream {
 public:
  explicit Stream(Key key) {
    std::uint64_t seed = key.value();
    for (std::uint64_t& word : state_) word = seed = mix(~seed);
  }

  std::uint64_t bits() {
    const std::uint64_t result = rotate(state_[0] + state_[3], 23) + state_[0];
    const std::uint64_t shifted = state_[1] << 17;
    state_[2] ^= state_[0];
    state_[3] ^= state_[1];
    state_[1] ^= state_[2];
    state_[0] ^= state_[3];
    state_[2] ^= shifted;
    state_[3] = rotate(state_[3], 45);
    return result;
  }

  // Uniform on the open interval (0, 1).
  double uniform() { return (real(static_cast<Index>(bits() >> 12)) + 0.5) * 0x1p-52; }

  // Uniform on 0, ..., bound - 1, for a bound below 2^32.
  Index below(Index bound) {
    // Lemire's multiply-and-shift, with the rejection that makes it exact.
    const auto range = static_cast<std::uint32_t>(bound);
    for (;;) {
      const std::uint64_t product = (bits() >> 32) * range;
      const auto low = static_cast<std::uint32_t>(product);
      if (low >= range || low >= -range % range) return static_cast<Index>(product >> 32);
    }
  }

  double normal();

  // With at least one degree of freedom.
  double chi_square(double degrees);

  // A longer fill starts with the values of a shorter one.
  void fill_normal(double* out, Index count);
  void fill_signs(double* out, Index count);

  // A uniformly random order of 0, ..., count - 1.
  Indices permutation(Index count);

 private:
  static std::uint64_t rotate(std::uint64_t x, int k) { return (x << k) | (x >> (64 - k)); }
  double normal_from_edge(std::size_t layer, double x);

  std::array<std::uint64_t, 4> state_{};
};

}  // namespace interpolearn
