// Vector helpers shared by kernels. Highway includes this once per CPU target.
#if defined(MIMSY_SERIES_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef MIMSY_SERIES_LANES_INL_H_
#undef MIMSY_SERIES_LANES_INL_H_
#else
#define MIMSY_SERIES_LANES_INL_H_
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mimsy::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// At most 8 lanes: a mask then fits a byte, and Values::kPadding covers any overrun.
using Doubles = hn::CappedTag<double, 8>;
using Vector = hn::Vec<Doubles>;
using Mask = hn::Mask<Doubles>;
inline constexpr Doubles kDoubles;
inline constexpr size_t kLanes = hn::MaxLanes(kDoubles);

HWY_INLINE Vector load(const double* from) { return hn::LoadU(kDoubles, from); }
HWY_INLINE void store(Vector value, double* to) { hn::StoreU(value, kDoubles, to); }
HWY_INLINE Vector splat(double value) { return hn::Set(kDoubles, value); }

// Divides by a whole number under 2^43, or by a power of ten up to 10^18, exactly as Div() would.
// The corrected product is within 2^-51 ulp of the quotient, and no such quotient lies that near
// to a rounding boundary, so every CPU gets the same bits.
class Divider {
 public:
  HWY_INLINE explicit Divider(double divisor)
      : divisor_(splat(divisor)), inverse_(splat(1 / divisor)) {}

  HWY_INLINE Vector operator()(Vector value) const {
    if constexpr (HWY_NATIVE_FMA) {
      const Vector guess = hn::Mul(value, inverse_);
      return hn::MulAdd(hn::NegMulAdd(guess, divisor_, value), inverse_, guess);
    }
    return hn::Div(value, divisor_);
  }

 private:
  Vector divisor_;
  Vector inverse_;
};

// Notices infinities and NaNs by adding everything up. Huge finite values may also fail it.
class FiniteCheck {
 public:
  HWY_INLINE FiniteCheck() : total_(splat(0)) {}

  // Only the first `count` lanes of `value` matter.
  HWY_INLINE void add(Vector value, size_t count) {
    if (HWY_UNLIKELY(count < kLanes)) {
      value = hn::IfThenElseZero(hn::FirstN(kDoubles, count), value);
    }
    total_ = hn::Add(total_, value);
  }
  HWY_INLINE bool passed() const { return hn::AllTrue(kDoubles, hn::IsFinite(total_)); }

 private:
  Vector total_;
};

}  // namespace mimsy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
