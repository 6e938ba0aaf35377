// Storing some of a vector's lanes side by side. Highway includes this once per CPU target.
#if defined(MIMSY_SERIES_COMPRESS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef MIMSY_SERIES_COMPRESS_INL_H_
#undef MIMSY_SERIES_COMPRESS_INL_H_
#else
#define MIMSY_SERIES_COMPRESS_INL_H_
#endif

#include <array>
#include <bit>

#include "mimsy/series/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mimsy::HWY_NAMESPACE {

// For each byte, the places of its set bits.
inline constexpr auto kSetPlaces = [] {
  std::array<std::array<uint8_t, 8>, 256> places{};
  for (unsigned byte = 0; byte < places.size(); ++byte) {
    for (unsigned left = byte, found = 0; left != 0; left &= left - 1)
      places[byte][found++] = std::countr_zero(left);
  }
  return places;
}();

// Replaces Highway's CompressStore(), whose AVX2 table GCC copies to the stack on every call.
HWY_INLINE size_t compress_store(Vector value, Mask mask, double* to) {
#if HWY_TARGET == HWY_AVX2
  alignas(32) static constexpr auto kHalves = [] {
    std::array<std::array<int32_t, 8>, 16> halves{};
    for (int i = 0; i < 16 * 8; ++i)
      halves[i / 8][i % 8] = 2 * kSetPlaces[i / 8][i % 8 / 2] + i % 2;
    return halves;
  }();
  const hn::Repartition<float, Doubles> floats;
  const unsigned bits = _mm256_movemask_pd(mask.raw);
  const auto moved = hn::TableLookupLanes(hn::BitCast(floats, value),
                                          hn::SetTableIndices(floats, kHalves[bits].data()));
  store(hn::BitCast(kDoubles, moved), to);
  return hwy::PopCount(bits);
#else
  return hn::CompressStore(value, mask, kDoubles, to);
#endif
}

}  // namespace mimsy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
