// The vector kernels that go through every value of each window.
#include "mimsy/series/window_shapes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/series/shape_kernels.cpp"
#include <hwy/foreach_target.h>

#include "mimsy/series/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mimsy::HWY_NAMESPACE {

// Each of these takes the first values of one vector's windows.

template <bool as_percentile>
HWY_INLINE Vector standing(const double* x, size_t width) {
  const Vector last = load(x + width - 1);
  const Vector top = hn::Add(last, tolerance(last));
  const Vector bottom = hn::Sub(last, tolerance(last));
  const Vector one = splat(1);
  Vector above = splat(0);
  Vector below = above;
  for (size_t k = 0; k + 1 < width; ++k) {
    const Vector value = load(x + k);
    above = hn::IfThenElse(hn::Gt(value, top), hn::Add(above, one), above);
    if (as_percentile) below = hn::IfThenElse(hn::Lt(value, bottom), hn::Add(below, one), below);
  }
  if (!as_percentile) return hn::Add(above, one);
  const auto count = static_cast<double>(width);
  return Divider(count)(hn::Mul(splat(50), hn::Add(hn::Sub(below, above), splat(count + 1))));
}

template <bool of_max>
HWY_INLINE Vector days_since(const double* x, size_t width, Vector extreme) {
  const Vector bound =
      of_max ? hn::Sub(extreme, tolerance(extreme)) : hn::Add(extreme, tolerance(extreme));
  Vector since = splat(0);
  Vector age = splat(static_cast<double>(width));
  for (size_t k = 0; k < width; ++k) {
    age = hn::Sub(age, splat(1));
    since = hn::IfThenElse(of_max ? hn::Ge(load(x + k), bound) : hn::Le(load(x + k), bound), age,
                           since);
  }
  return since;
}

HWY_INLINE Vector mean_distance(const double* x, size_t width, Vector mean) {
  std::array sums{splat(0), splat(0)};
  size_t k = 0;
  for (; k + 1 < width; k += 2) {
    sums = {hn::Add(sums[0], hn::Abs(hn::Sub(load(x + k), mean))),
            hn::Add(sums[1], hn::Abs(hn::Sub(load(x + k + 1), mean)))};
  }
  if (k < width) sums[0] = hn::Add(sums[0], hn::Abs(hn::Sub(load(x + k), mean)));
  const Vector distance = Divider(static_cast<double>(width))(hn::Add(sums[0], sums[1]));
  return hn::IfThenZeroElse(hn::Lt(distance, tolerance(mean)), distance);
}

template <WindowShape shape>
HWY_INLINE Vector moment_ratio(const double* x, size_t width, Vector mean,
                               SampleAdjustment adjustment) {
  Vector squares = splat(0);
  Vector higher = squares;
  for (size_t k = 0; k < width; ++k) {
    const Vector distance = hn::Sub(load(x + k), mean);
    const Vector square = hn::Mul(distance, distance);
    squares = hn::Add(squares, square);
    higher = hn::Add(higher, hn::Mul(square, shape == WindowShape::kSkew ? distance : square));
  }
  const Vector variance = hn::Mul(squares, splat(1 / static_cast<double>(width)));
  const Vector ratio = hn::Div(
      higher, hn::Mul(squares, shape == WindowShape::kSkew ? hn::Sqrt(variance) : variance));
  const Mask is_flat = hn::Le(variance, hn::Mul(tolerance(mean), tolerance(mean)));
  return hn::IfThenElse(is_flat, splat(NAN),
                        hn::Add(hn::Mul(ratio, splat(adjustment.scale)), splat(adjustment.shift)));
}

// `centres` has each window's extreme or mean, for the shapes that need one.
bool shape_kernel(WindowShape shape, const double* x, size_t width, const double* centres,
                  Values& out) {
  const SampleAdjustment adjustment = adjustment_for(shape, static_cast<double>(width));
  return fill_with(out.data(), out.size(), [&](size_t i) MIMSY_INLINED {
    switch (shape) {
      case WindowShape::kRank: return standing<false>(x + i, width);
      case WindowShape::kPercentile: return standing<true>(x + i, width);
      case WindowShape::kSinceMax: return days_since<true>(x + i, width, load(centres + i));
      case WindowShape::kSinceMin: return days_since<false>(x + i, width, load(centres + i));
      case WindowShape::kMeanDeviation: return mean_distance(x + i, width, load(centres + i));
      case WindowShape::kSkew:
        return moment_ratio<WindowShape::kSkew>(x + i, width, load(centres + i), adjustment);
      case WindowShape::kKurtosis: break;
    }
    return moment_ratio<WindowShape::kKurtosis>(x + i, width, load(centres + i), adjustment);
  });
}

}  // namespace mimsy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mimsy {

HWY_EXPORT(shape_kernel);

Calculated roll_shape(WindowShape shape, const Values& values, size_t width) {
  const Fold fold = shape == WindowShape::kSinceMax   ? Fold::kMax
                    : shape == WindowShape::kSinceMin ? Fold::kMin
                                                      : Fold::kAverage;
  const Values centres =
      shape <= WindowShape::kPercentile ? Values() : roll(fold, values, width).values;
  Values out(values.size() - width + 1);
  const bool finite =
      HWY_DYNAMIC_DISPATCH(shape_kernel)(shape, values.data(), width, centres.data(), out);
  return {std::move(out), finite};
}

}  // namespace mimsy
#endif
