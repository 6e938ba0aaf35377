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

size_t count_kernel(std::span<const uint64_t> words) {
  size_t count = 0;
  for (const uint64_t word : words) count += hwy::PopCount(word);
  return count;
}

size_t select_kernel(std::span<const uint64_t> words, size_t rank) {
  size_t i = 0;
  for (; rank >= hwy::PopCount(words[i]); ++i) rank -= hwy::PopCount(words[i]);
  return i * 64 + std::countr_zero(deposit_word(uint64_t{1} << rank, words[i]));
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

void deposit_kernel(std::span<const uint64_t> dense, std::span<const uint64_t> mask, size_t at,
                    uint64_t* out) {
  for (size_t i = 0; i < mask.size() && at / 64 < dense.size(); ++i) {
    const uint64_t next = at / 64 + 1 < dense.size() ? dense[at / 64 + 1] : 0;
    out[i] = deposit_word((dense[at / 64] >> (at % 64)) | ((next << 1) << (63 - at % 64)), mask[i]);
    at += hwy::PopCount(mask[i]);
  }
}

}  // namespace mimsy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mimsy {

HWY_EXPORT(count_kernel);
HWY_EXPORT(select_kernel);
HWY_EXPORT(rank_kernel);
HWY_EXPORT(extract_kernel);
HWY_EXPORT(deposit_kernel);

size_t count_bits(std::span<const uint64_t> words) {
  return HWY_DYNAMIC_DISPATCH(count_kernel)(words);
}

size_t count_bits_before(std::span<const uint64_t> words, size_t i) {
  if (i >= words.size() * 64) return count_bits(words);
  const uint64_t part = words[i / 64] & ((uint64_t{1} << (i % 64)) - 1);
  return count_bits(words.first(i / 64)) + count_bits({&part, 1});
}

size_t select_bit(std::span<const uint64_t> words, size_t rank) {
  return HWY_DYNAMIC_DISPATCH(select_kernel)(words, rank);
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

Bits deposit_bits(std::span<const uint64_t> dense, std::span<const uint64_t> mask, size_t skip) {
  Bits result(mask.size());
  HWY_DYNAMIC_DISPATCH(deposit_kernel)(dense, mask, skip, result.data());
  return result;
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
