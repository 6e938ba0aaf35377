// Vector helpers shared by kernels. Highway includes this once per CPU target.
#if defined(MIMSY_SERIES_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef MIMSY_SERIES_LANES_INL_H_
#undef MIMSY_SERIES_LANES_INL_H_
#else
#define MIMSY_SERIES_LANES_INL_H_
#endif

#include <hwy/highway.h>

#include "mimsy/series/pointwise.h"

// For a lambda in a kernel. One that was called would make every vector go through memory.
#define MIMSY_INLINED HWY_ATTR __attribute__((always_inline))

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

// The vector that starts `distance` lanes into `low` and runs on into `high`.
template <size_t distance>
HWY_INLINE Vector slide(Vector low, Vector high) {
#if HWY_TARGET == HWY_SCALAR
  static_assert(distance == 0, "one lane has no strides to halve");
  return hn::Or(low, high);
#elif HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  // AVX-512 does this in one instruction, which Highway does not wrap.
  return Vector{_mm512_castsi512_pd(
      _mm512_alignr_epi64(_mm512_castpd_si512(high.raw), _mm512_castpd_si512(low.raw), distance))};
#else
  if constexpr (2 * distance == kLanes) {
    return hn::ConcatLowerUpper(kDoubles, high, low);
  } else {
    const hn::RebindToSigned<Doubles> integers;
    const auto rotation = hn::And(hn::Iota(integers, distance), hn::Set(integers, kLanes - 1));
    return hn::TableLookupLanes(hn::IfThenElse(hn::FirstN(kDoubles, distance), high, low),
                                hn::IndicesFromVec(kDoubles, rotation));
  }
#endif
}

// Works out y[i] = join(y[i - 1], x[i]), a vector at a time. Each stage joins to a value the one
// twice as far back as the last stage did, so only one operation has to wait for the last vector. A
// Join has the kNothing that changes no value, and twice(), which joins from twice as far back.
template <class Join, size_t distance = 1>
class Scan {
 public:
  // `start` is y[-1].
  HWY_INLINE explicit Scan(double start, Join join = {})
      : previous_(
            hn::IfThenElse(hn::FirstN(kDoubles, kLanes - 1), splat(Join::kNothing), splat(start))),
        next_(start, join.twice()),
        join_(join) {}

  HWY_INLINE Vector operator()(Vector x) {
    Vector earlier = previous_;
    if constexpr (distance < kLanes) earlier = slide<kLanes - distance>(previous_, x);
    const Vector joined = join_(earlier, x);
    previous_ = distance < kLanes ? x : joined;
    return next_(joined);
  }

 private:
  Vector previous_;
  Scan<Join, 2 * distance> next_;
  Join join_;
};

template <class Join>
class Scan<Join, 2 * kLanes> {
 public:
  HWY_INLINE Scan(double /*start*/, Join /*join*/) {}
  HWY_INLINE Vector operator()(Vector x) { return x; }
};

// The gap within which a number ties with `a`. Near a tie both agree to 11 digits, so |a| will do.
HWY_INLINE Vector tolerance(Vector a) { return hn::Mul(splat(kTie), hn::Abs(a)); }

// a - b, but exactly 0 when a and b tie (see kTie).
HWY_INLINE Vector difference(Vector a, Vector b) {
  const Vector result = hn::Sub(a, b);
  return hn::IfThenZeroElse(hn::Lt(hn::Abs(result), tolerance(a)), result);
}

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

// Detects infinities and NaNs by adding everything up. Huge finite values may give a false alarm.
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

// Stores vector_at(i) at each vector's place in `out`, and tells whether all were finite.
template <class VectorAt>
HWY_INLINE bool fill_with(double* out, size_t count, VectorAt vector_at) {
  FiniteCheck finite;
  const auto fill = [&](size_t i, size_t lanes) MIMSY_INLINED {
    const Vector result = vector_at(i);
    finite.add(result, lanes);
    store(result, out + i);
  };
  const size_t most = count / kLanes * kLanes;
  for (size_t i = 0; i < most; i += kLanes) fill(i, kLanes);
  if (most != count) fill(most, count - most);
  return finite.passed();
}

}  // namespace mimsy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
