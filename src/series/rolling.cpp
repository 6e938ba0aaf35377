// The vector kernels for sums, averages, extremes and products of windows.
#include "mimsy/series/rolling.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/series/rolling.cpp"
#include <hwy/foreach_target.h>

#include "mimsy/series/rolling-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mimsy::HWY_NAMESPACE {

template <Fold fold>
bool roll_all(const double* x, size_t width, size_t count, double* out) {
  FiniteCheck finite;
  const Divider divide(static_cast<double>(width));
  const auto value_at = [=](ptrdiff_t i) MIMSY_INLINED { return Terms<1>{load(x + i)}; };
  roll_terms<fold, 1>(width, count, value_at, [&](Terms<1> totals, size_t i) MIMSY_INLINED {
    Vector result = totals[0];
    if constexpr (fold == Fold::kAverage) result = divide(result);
    if constexpr (fold == Fold::kProduct) result = hn::Add(result, splat(0));  // turns -0 into 0
    if constexpr (fold == Fold::kSum || fold == Fold::kAverage) finite.add(result, count - i);
    store(result, out + i);
  });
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

template <Fold fold>
void grow_all(const double* x, size_t count, double* out) {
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
HWY_EXPORT(grow_kernel);

bool rolls_accurately(Fold fold, size_t width) {
  return fold == Fold::kMin || fold == Fold::kMax ||
         width / HWY_DYNAMIC_DISPATCH(lane_count)() <= kMostAdditions;
}

Values fold_so_far(Fold fold, const Values& values) {
  Values result(values.size());
  HWY_DYNAMIC_DISPATCH(grow_kernel)(fold, values.data(), values.size(), result.data());
  return result;
}

Calculated roll(Fold fold, const Values& values, size_t width) {
  Values result(values.size() - width + 1);
  const bool finite =
      HWY_DYNAMIC_DISPATCH(roll_kernel)(fold, values.data(), width, result.size(), result.data());
  return {std::move(result), finite};
}

}  // namespace mimsy
#endif
