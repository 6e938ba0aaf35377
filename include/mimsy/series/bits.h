// Kernels on strings of bits. Bit i is bit i % 64 of word i / 64.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "mimsy/series/pool.h"

namespace mimsy {

// New Bits are zeros. New Words and Indexes are left for a kernel to fill.
using Bits = PooledVector<uint64_t>;
using Words = std::vector<uint64_t, Uninitialised<uint64_t>>;
using Indexes = std::vector<uint32_t, Uninitialised<uint32_t>>;

inline constexpr size_t words_for(size_t bits) { return (bits + 63) / 64; }

inline bool test_bit(std::span<const uint64_t> words, size_t i) {
  return ((words[i / 64] >> (i % 64)) & 1) != 0;
}

inline void set_bit(std::span<uint64_t> words, size_t i) {
  words[i / 64] |= uint64_t{1} << (i % 64);
}

inline constexpr size_t kNoBit = SIZE_MAX;

// The first set bit from bit `from` on, or kNoBit.
inline size_t next_bit(std::span<const uint64_t> words, size_t from) {
  uint64_t wanted = ~uint64_t{0} << (from % 64);
  for (size_t i = from / 64; i < words.size(); ++i, wanted = ~uint64_t{0}) {
    if (const uint64_t bits = words[i] & wanted) return 64 * i + std::countr_zero(bits);
  }
  return kNoBit;
}

// The last set bit before bit `end`, which must be within the words, or kNoBit.
inline size_t previous_bit(std::span<const uint64_t> words, size_t end) {
  uint64_t wanted = (uint64_t{1} << (end % 64)) - 1;
  for (size_t i = end / 64 + 1; i-- > 0; wanted = ~uint64_t{0}) {
    if (const uint64_t bits = words[i] & wanted) return 64 * i + 63 - std::countl_zero(bits);
  }
  return kNoBit;
}

// How many of the `count` bits from bit `first` on are set.
size_t count_bits_in(const uint64_t* words, size_t first, size_t count);
inline size_t count_bits(std::span<const uint64_t> words) {
  return count_bits_in(words.data(), 0, words.size() * 64);
}
inline size_t count_bits_before(std::span<const uint64_t> words, size_t i) {
  return count_bits_in(words.data(), 0, std::min(i, words.size() * 64));
}

// How far it is from the set bit `from` of `*word` to the one that lies `count` set bits later, or
// for a negative count, earlier. There must be one.
ptrdiff_t distance_to_bit(const uint64_t* word, int from, ptrdiff_t count);

// For each set bit of `some`, writes `base` plus the number of set bits of `all` before it.
void rank_bits(std::span<const uint64_t> some, std::span<const uint64_t> all, size_t base,
               uint32_t* out);

// The bits of `source` at the places set in `mask`, side by side.
Bits extract_bits(std::span<const uint64_t> source, std::span<const uint64_t> mask);

// The reverse, in place: bit k of `dense`, from bit `skip` on, replaces the k-th set bit of `mask`.
// Tells how many bits that leaves set.
size_t deposit_bits(std::span<const uint64_t> dense, size_t skip, std::span<uint64_t> mask);

// Bit i of the result is bit i + distance of `words`, or 0 if there is none.
Bits shift_bits(std::span<const uint64_t> words, ptrdiff_t distance);

}  // namespace mimsy
