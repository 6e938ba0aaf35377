// Storing some of a vector's lanes side by side. Highway includes this once per CPU target.
#if defined(MIMSY_SERIES_COMPRESS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef MIMSY_SERIES_COMPRESS_INL_H_
#undef MIMSY_SERIES_COMPRESS_INL_H_
#else
#define MIMSY_SERIES_COMPRESS_INL_H_
#endif

#include <array>

#include "mimsy/series/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mimsy::HWY_NAMESPACE {

// Replaces Highway's CompressStore(), whose AVX2 table GCC copies to the stack on every call.
HWY_INLINE size_t compress_store(Vector value, Mask mask, double* to) {
#if HWY_TARGET == HWY_AVX2
  alignas(32) static constexpr auto kHalves = [] {
    std::array<std::array<int32_t, 8>, 16> halves{};
    for (int bits = 0; bits < 16; ++bits) {
      for (int half = 0, kept = 0; half < 8; ++half) {
        if (((bits >> (half / 2)) & 1) != 0) halves[bits][kept++] = half;
      }
    }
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
