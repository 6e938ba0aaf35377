// Kernels on strings of bits, compiled per CPU for the sake of POPCNT, PEXT and PDEP.
#include "mimsy/series/bits.h"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/series/bits.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mimsy::HWY_NAMESPACE {

#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2
HWY_INLINE uint64_t extract_word(uint64_t source, uint64_t mask) { return _pext_u64(source, mask); }
HWY_INLINE uint64_t deposit_word(uint64_t dense, uint64_t mask) { return _pdep_u64(dense, mask); }
#else
HWY_INLINE uint64_t extract_word(uint64_t source, uint64_t mask) {
  uint64_t result = 0;
  for (int k = 0; mask != 0; mask &= mask - 1, ++k) {
    result |= ((source >> std::countr_zero(mask)) & 1) << k;
  }
  return result;
}
HWY_INLINE uint64_t deposit_word(uint64_t dense, uint64_t mask) {
  uint64_t result = 0;
  for (; mask != 0 && dense != 0; mask &= mask - 1, dense >>= 1) {
    result |= (dense & 1) << std::countr_zero(mask);
  }
  return result;
}
#endif

size_t count_kernel(const uint64_t* words, size_t first, size_t count) {
  if (count == 0) return 0;
  const size_t last = first + count - 1;
  size_t total = 0;
#pragma GCC unroll 4
  for (size_t i = first / 64; i <= last / 64; ++i) total += hwy::PopCount(words[i]);
  return total - hwy::PopCount(words[first / 64] & ~(~uint64_t{0} << first % 64)) -
         hwy::PopCount(words[last / 64] >> last % 64 >> 1);
}

ptrdiff_t distance_kernel(const uint64_t* words, int from, ptrdiff_t count) {
  const auto bits_in = [&](ptrdiff_t i) { return static_cast<ptrdiff_t>(hwy::PopCount(words[i])); };
  // The wanted bit's rank, counted from the start of word i.
  auto rank = count + static_cast<ptrdiff_t>(hwy::PopCount(words[0] & ~(~uint64_t{0} << from)));
  ptrdiff_t i = 0;
  while (rank < 0) rank += bits_in(--i);
  while (rank >= bits_in(i)) rank -= bits_in(i++);
  return i * 64 + std::countr_zero(deposit_word(uint64_t{1} << rank, words[i])) - from;
}

void rank_kernel(std::span<const uint64_t> some, std::span<const uint64_t> all, size_t base,
                 uint32_t* out) {
  for (size_t i = 0; i < some.size(); base += hwy::PopCount(all[i++])) {
    for (uint64_t word = some[i]; word != 0; word &= word - 1) {
      *out++ = base + hwy::PopCount(all[i] & (word - 1) & ~word);
    }
  }
}

size_t extract_kernel(std::span<const uint64_t> source, std::span<const uint64_t> mask,
                      uint64_t* out) {
  size_t at = 0;
  uint64_t word = 0;
  for (size_t i = 0; i < mask.size(); ++i) {
    const uint64_t bits = extract_word(source[i], mask[i]);
    const size_t next = at + hwy::PopCount(mask[i]);
    word |= bits << (at % 64);
    out[at / 64] = word;
    if (next / 64 != at / 64) word = (bits >> 1) >> (63 - at % 64);
    at = next;
  }
  out[at / 64] = word;
  return at;
}

size_t deposit_kernel(std::span<const uint64_t> dense, size_t at, std::span<uint64_t> mask) {
  size_t count = 0;
  const auto deposit = [&](uint64_t& places, uint64_t low, uint64_t high) HWY_ATTR {
    const uint64_t bits =
        static_cast<uint64_t>((static_cast<__uint128_t>(high) << 64 | low) >> at % 64);
    at += hwy::PopCount(places);
    places = deposit_word(bits, places);
    count += hwy::PopCount(places);
  };
  size_t i = 0;
  for (; i < mask.size() && at / 64 + 1 < dense.size(); ++i)
    deposit(mask[i], dense[at / 64], dense[at / 64 + 1]);
  for (; i < mask.size(); ++i) deposit(mask[i], at / 64 < dense.size() ? dense[at / 64] : 0, 0);
  return count;
}

}  // namespace mimsy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mimsy {

HWY_EXPORT(count_kernel);
HWY_EXPORT(distance_kernel);
HWY_EXPORT(rank_kernel);
HWY_EXPORT(extract_kernel);
HWY_EXPORT(deposit_kernel);

size_t count_bits_in(const uint64_t* words, size_t first, size_t count) {
  return HWY_DYNAMIC_DISPATCH(count_kernel)(words, first, count);
}

ptrdiff_t distance_to_bit(const uint64_t* word, int from, ptrdiff_t count) {
  return HWY_DYNAMIC_DISPATCH(distance_kernel)(word, from, count);
}

void rank_bits(std::span<const uint64_t> some, std::span<const uint64_t> all, size_t base,
               uint32_t* out) {
  HWY_DYNAMIC_DISPATCH(rank_kernel)(some, all, base, out);
}

Bits extract_bits(std::span<const uint64_t> source, std::span<const uint64_t> mask) {
  Bits result(mask.size() + 1);
  result.resize(words_for(HWY_DYNAMIC_DISPATCH(extract_kernel)(source, mask, result.data())));
  return result;
}

size_t deposit_bits(std::span<const uint64_t> dense, size_t skip, std::span<uint64_t> mask) {
  return HWY_DYNAMIC_DISPATCH(deposit_kernel)(dense, skip, mask);
}

Bits shift_bits(std::span<const uint64_t> words, ptrdiff_t distance) {
  const auto word = [&](ptrdiff_t i) { return i >= 0 && i < std::ssize(words) ? words[i] : 0; };
  const ptrdiff_t whole = distance >> 6;
  const ptrdiff_t part = distance & 63;
  Bits result(words.size());
  for (ptrdiff_t i = 0; i < std::ssize(words); ++i) {
    result[i] = (word(i + whole) >> part) | ((word(i + whole + 1) << 1) << (63 - part));
  }
  return result;
}

}  // namespace mimsy
#endif
