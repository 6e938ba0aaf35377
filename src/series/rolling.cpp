// The vector kernel for windows of a fixed number of values.
//
// Let T(m, s)[i] fold the m values x[i], x[i + s], x[i + 2s], ... We want T(width, 1).
//
// With s the number of lanes, T(m, s) folds whole vectors, with no traffic between lanes. Cut into
// blocks of m vectors, each such window is a suffix of one block and a prefix of the next.
// The stride then halves until it is 1:
//
//   T(m, s)[i] = T(m / 2, 2s)[i]  +  T(m / 2, 2s)[i + s]  +  (x[i + (m - 1) s] if m is odd)
//
// A result touches only the values in its window, and the cost is the same for every width.
//
// Where the values have a quantum, a running sum of whole quanta is exact, and takes half the time.
#include "mimsy/series/rolling.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/series/rolling.cpp"
#include <hwy/foreach_target.h>

#include "mimsy/series/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mimsy::HWY_NAMESPACE {

template <Fold fold>
HWY_INLINE Vector combine(Vector a, Vector b) {
  if constexpr (fold == Fold::kMin) return hn::Min(a, b);
  if constexpr (fold == Fold::kMax) return hn::Max(a, b);
  if constexpr (fold == Fold::kProduct) return hn::Mul(a, b);
  return hn::Add(a, b);
}

template <Fold fold>
struct Folding {
  static constexpr double kNothing = fold == Fold::kProduct ? 1
                                     : fold == Fold::kMin   ? HUGE_VAL
                                     : fold == Fold::kMax   ? -HUGE_VAL
                                                            : 0;
  HWY_INLINE Folding twice() const { return {}; }
  HWY_INLINE Vector operator()(Vector earlier, Vector x) const { return combine<fold>(earlier, x); }
};

template <Fold fold>
HWY_INLINE Vector nothing() {
  return splat(Folding<fold>::kNothing);
}

// Turns T(m / 2, 2 * stride) into T(width, 1), a vector at a time. Each halving needs the vector
// after the one it finishes, so the output lags the input by kLag values.
template <Fold fold, size_t stride>
class Halving {
 public:
  static constexpr size_t kLag = kLanes + Halving<fold, stride / 2>::kLag;

  HWY_INLINE explicit Halving(size_t width)
      : previous_(nothing<fold>()),
        next_(width),
        odd_((width & stride) != 0),
        last_((width / stride - 1) * stride) {}

  // `coarse` is the vector of windows that start at `x`.
  HWY_INLINE Vector operator()(Vector coarse, const double* x) {
    x -= kLanes;
    Vector fine = combine<fold>(previous_, slide<stride>(previous_, coarse));
    if (odd_) fine = combine<fold>(fine, load(x + last_));
    previous_ = coarse;
    return next_(fine, x);
  }

 private:
  Vector previous_;
  Halving<fold, stride / 2> next_;
  bool odd_;
  size_t last_;
};

template <Fold fold>
class Halving<fold, 0> {
 public:
  static constexpr size_t kLag = 0;
  HWY_INLINE explicit Halving(size_t /*width*/) {}
  HWY_INLINE Vector operator()(Vector windows, const double* /*x*/) { return windows; }
};

template <Fold fold>
HWY_FLATTEN bool roll_all(const double* x, size_t width, size_t count, double* out) {
  using Halvings = Halving<fold, kLanes / 2>;
  constexpr size_t kLag = Halvings::kLag;
  static_assert(kLag + kLanes <= Values::kPadding);

  Halvings halve(width);
  FiniteCheck finite;
  const Divider divide(static_cast<double>(width));
  const size_t end = count + kLag;
  const auto emit = [&](Vector coarse, size_t i) HWY_ATTR {
    Vector result = halve(coarse, x + i);
    if (HWY_UNLIKELY(i < kLag)) return;
    if constexpr (fold == Fold::kAverage) result = divide(result);
    if constexpr (fold == Fold::kProduct) result = hn::Add(result, splat(0));  // turns -0 into 0
    if constexpr (fold == Fold::kSum || fold == Fold::kAverage) finite.add(result, end - i);
    store(result, out + i - kLag);
  };

  const size_t block = width / kLanes * kLanes;
  if (block <= kLanes) {
    for (size_t i = 0; i < end; i += kLanes) emit(block == 0 ? nothing<fold>() : load(x + i), i);
    return finite.passed();
  }

  Values scratch(2 * block);
  double* suffixes = scratch.data();
  double* next_suffixes = suffixes + block;
  Vector suffix = nothing<fold>();
  for (size_t k = block; k > 0; k -= kLanes) {
    suffix = combine<fold>(suffix, load(x + k - kLanes));
    store(suffix, suffixes + k - kLanes);
  }
  // The next block's suffixes are made alongside, so that two chains of additions run at once.
  for (size_t begin = 0; begin < end; begin += block) {
    const double* next = begin + block < end ? x + begin + block : x;
    const size_t length = HWY_MIN(block, end - begin + kLanes - 1) / kLanes * kLanes;
    Vector prefix = nothing<fold>();
    suffix = prefix;
    for (size_t k = 0; k < length; k += kLanes) {
      emit(combine<fold>(load(suffixes + k), prefix), begin + k);
      prefix = combine<fold>(prefix, load(x + begin + block + k));
      suffix = combine<fold>(suffix, load(next + block - kLanes - k));
      store(suffix, next_suffixes + block - kLanes - k);
    }
    std::swap(suffixes, next_suffixes);
  }
  return finite.passed();
}

bool roll_kernel(Fold fold, const double* x, size_t width, size_t count, double* out) {
  switch (fold) {
    case Fold::kSum: return roll_all<Fold::kSum>(x, width, count, out);
    case Fold::kAverage: return roll_all<Fold::kAverage>(x, width, count, out);
    case Fold::kMin: return roll_all<Fold::kMin>(x, width, count, out);
    case Fold::kMax: return roll_all<Fold::kMax>(x, width, count, out);
    case Fold::kProduct: return roll_all<Fold::kProduct>(x, width, count, out);
  }
  return false;
}

// Result i is the sum of the window's quanta, over `divisor`.
HWY_FLATTEN void run_kernel(const Values& values, size_t width, double divisor, Values& out) {
  // Adding this and taking it away rounds any number under 2^51 to a whole one.
  const Vector bias = splat(0x1.8p52);
  const Vector in_one = splat(static_cast<double>(values.quantum.in_one));
  const auto quanta = [&](Vector x) HWY_ATTR { return hn::Sub(hn::MulAdd(x, in_one, bias), bias); };
  const double* x = values.data();
  Vector first = splat(0);
  for (size_t i = 0; i < width; i += kLanes) {
    first = hn::Add(first, hn::IfThenElseZero(hn::FirstN(kDoubles, HWY_MIN(width - i, kLanes)),
                                              quanta(load(x + i))));
  }
  Scan<Folding<Fold::kSum>> sums(hn::GetLane(hn::SumOfLanes(kDoubles, first)));
  const Divider divide(divisor);
  double* result = out.data();
  store(divide(hn::SumOfLanes(kDoubles, first)), result++);
  for (size_t i = 0, count = out.size() - 1; i < count; i += kLanes)
    store(divide(sums(quanta(hn::Sub(load(x + i + width), load(x + i))))), result + i);
}

template <Fold fold>
HWY_FLATTEN void grow_all(const double* x, size_t count, double* out) {
  Scan<Folding<fold>> so_far(Folding<fold>::kNothing);
  for (size_t i = 0; i < count; i += kLanes) store(so_far(load(x + i)), out + i);
}

void grow_kernel(Fold fold, const double* x, size_t count, double* out) {
  (fold == Fold::kMin   ? grow_all<Fold::kMin>
   : fold == Fold::kMax ? grow_all<Fold::kMax>
                        : grow_all<Fold::kProduct>)(x, count, out);
}

size_t lane_count() { return kLanes; }

}  // namespace mimsy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mimsy {

HWY_EXPORT(roll_kernel);
HWY_EXPORT(lane_count);
HWY_EXPORT(run_kernel);
HWY_EXPORT(grow_kernel);

namespace {

// A Divider must be able to take the divisor, and doubles the quanta with bits to spare.
bool adds_exactly(Fold fold, Quantum quantum, size_t width) {
  const auto in_one = static_cast<double>(quantum.in_one);
  const auto count = static_cast<double>(width);
  return (fold == Fold::kSum || fold == Fold::kAverage) && quantum.is_known() &&
         in_one * count < 0x1p43 && quantum.bound * in_one * std::max(count, 16.0) < 0x1p51;
}

}  // namespace

bool rolls_accurately(Fold fold, const Values& values, size_t width) {
  return fold == Fold::kMin || fold == Fold::kMax || adds_exactly(fold, values.quantum, width) ||
         width / HWY_DYNAMIC_DISPATCH(lane_count)() <= kMostAdditions;
}

Values fold_so_far(Fold fold, const Values& values) {
  Values result(values.size());
  HWY_DYNAMIC_DISPATCH(grow_kernel)(fold, values.data(), values.size(), result.data());
  return result;
}

Calculated roll(Fold fold, const Values& values, size_t width) {
  Values result(values.size() - width + 1);
  if (adds_exactly(fold, values.quantum, width)) {
    const auto divisor =
        static_cast<double>(values.quantum.in_one * (fold == Fold::kSum ? 1 : width));
    HWY_DYNAMIC_DISPATCH(run_kernel)(values, width, divisor, result);
    return {std::move(result), true};
  }
  const bool finite =
      HWY_DYNAMIC_DISPATCH(roll_kernel)(fold, values.data(), width, result.size(), result.data());
  return {std::move(result), finite};
}

}  // namespace mimsy
#endif
