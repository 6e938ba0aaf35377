// Kernels on strings of bits. Bit i is bit i % 64 of word i / 64.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "mimsy/series/pool.h"

namespace mimsy {

using Bits = std::vector<uint64_t, Pooled<uint64_t>>;
using Indexes = std::vector<uint32_t, Uninitialised<uint32_t>>;

inline constexpr size_t words_for(size_t bits) { return (bits + 63) / 64; }

inline bool test_bit(std::span<const uint64_t> words, size_t i) {
  return ((words[i / 64] >> (i % 64)) & 1) != 0;
}

inline void set_bit(std::span<uint64_t> words, size_t i) {
  words[i / 64] |= uint64_t{1} << (i % 64);
}

size_t count_bits(std::span<const uint64_t> words);

// How many bits are set before bit i.
size_t count_bits_before(std::span<const uint64_t> words, size_t i);

// The position of the set bit that has `rank` set bits before it. There must be one.
size_t select_bit(std::span<const uint64_t> words, size_t rank);

// For each set bit of `some`, writes `base` plus the number of set bits of `all` before it.
void rank_bits(std::span<const uint64_t> some, std::span<const uint64_t> all, size_t base,
               uint32_t* out);

// The bits of `source` at the places set in `mask`, side by side.
Bits extract_bits(std::span<const uint64_t> source, std::span<const uint64_t> mask);

// The reverse: bit k of `dense`, from bit `skip` on, goes to the k-th place set in `mask`.
Bits deposit_bits(std::span<const uint64_t> dense, std::span<const uint64_t> mask, size_t skip = 0);

// Bit i of the result is bit i + distance of `words`, or 0 if there is none.
Bits shift_bits(std::span<const uint64_t> words, ptrdiff_t distance);

}  // namespace mimsy
