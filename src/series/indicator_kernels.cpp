// The vector kernels under the indicators.
#include "mimsy/series/rolling.h"

#include <cmath>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/series/indicator_kernels.cpp"
#include <hwy/foreach_target.h>

#include "mimsy/series/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mimsy::HWY_NAMESPACE {

struct Decaying {
  static constexpr double kNothing = 0;
  HWY_INLINE Decaying twice() const { return {decay * decay}; }
  HWY_INLINE Vector operator()(Vector earlier, Vector x) const {
    return hn::MulAdd(earlier, splat(decay), x);
  }

  double decay;
};

class Smoother {
 public:
  HWY_INLINE Smoother(double level, double rate) : scan_(level, {1 - rate}), rate_(splat(rate)) {}
  HWY_INLINE Vector operator()(Vector values) { return scan_(hn::Mul(values, rate_)); }

 private:
  Scan<Decaying> scan_;
  Vector rate_;
};

Calculated smooth_kernel(const Values& x, size_t period, double rate) {
  Values out(x.size() - period + 1);
  out[0] = static_cast<double>(std::accumulate(x.data(), x.data() + period, 0.0L) / period);
  Smoother smoother(out[0], rate);
  const double* next = x.data() + period;
  const bool finite = fill_with(out.data() + 1, out.size() - 1,
                                [&](size_t i) MIMSY_INLINED { return smoother(load(next + i)); });
  return {std::move(out), finite};
}

Calculated strength_kernel(const Values& x, size_t period) {
  Values first_moves(period);
  fill_with(first_moves.data(), period, [&](size_t i) MIMSY_INLINED {
    return difference(load(x.data() + i + 1), load(x.data() + i));
  });
  double gain = 0;
  double size = 0;
  for (const double move : first_moves.span()) {
    gain += HWY_MAX(move, 0.0) / static_cast<double>(period);
    size += std::abs(move) / static_cast<double>(period);
  }

  Values out(x.size() - period);
  out[0] = 100 * (gain / size);
  Smoother gains(gain, 1.0 / static_cast<double>(period));
  Smoother sizes(size, 1.0 / static_cast<double>(period));
  const double* before = x.data() + period;
  const bool finite = fill_with(out.data() + 1, out.size() - 1, [&](size_t i) MIMSY_INLINED {
    const Vector move = difference(load(before + i + 1), load(before + i));
    return hn::Mul(splat(100), hn::Div(gains(hn::Max(move, splat(0))), sizes(hn::Abs(move))));
  });
  return {out, finite && size != 0 && std::isfinite(size)};
}

Calculated ranges_kernel(const Values& highs, const Values& lows, const Values& closes) {
  Values out(closes.size() - 1);
  const bool finite = fill_with(out.data(), out.size(), [&](size_t i) MIMSY_INLINED {
    const Vector high = load(highs.data() + i + 1);
    const Vector low = load(lows.data() + i + 1);
    const Vector close = load(closes.data() + i);
    return hn::Max(difference(high, low),
                   hn::Max(hn::Abs(difference(high, close)), hn::Abs(difference(low, close))));
  });
  return {std::move(out), finite};
}

// A weighted sum is the sum of the sums of each suffix.
struct Suffixes {
  // Extends both sums backwards over `count` more values, from the last to the first.
  HWY_INLINE void extend(const double* x, size_t count) {
    while (count-- > 0) {
      sum = hn::Add(sum, load(x + count));
      weighted = hn::Add(weighted, sum);
    }
  }

  Vector sum;
  Vector weighted;
};

// Windows are built from blocks that are summed once, so each costs the square root of its width.
Calculated weighted_kernel(const Values& values, size_t width) {
  const auto block = static_cast<size_t>(std::sqrt(width));
  const double* x = values.data();
  Values sums(values.size() - block + 1);
  Values weighted(sums.size());
  for (size_t i = 0; i < sums.size(); i += kLanes) {
    Suffixes own{splat(0), splat(0)};
    own.extend(x + i, block);
    store(own.sum, sums.data() + i);
    store(own.weighted, weighted.data() + i);
  }
  Values out(values.size() - width + 1);
  const Divider divide(static_cast<double>(width * (width + 1)) / 2);
  const Vector length = splat(static_cast<double>(block));
  const bool finite = fill_with(out.data(), out.size(), [&](size_t i) MIMSY_INLINED {
    Suffixes all{splat(0), splat(0)};
    size_t left = width;
    while (left >= block) {
      left -= block;
      const Vector added = hn::Add(load(weighted.data() + i + left), hn::Mul(length, all.sum));
      all = {hn::Add(all.sum, load(sums.data() + i + left)), hn::Add(all.weighted, added)};
    }
    all.extend(x + i, left);
    return divide(all.weighted);
  });
  return {std::move(out), finite};
}

}  // namespace mimsy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mimsy {

HWY_EXPORT(smooth_kernel);
HWY_EXPORT(strength_kernel);
HWY_EXPORT(ranges_kernel);
HWY_EXPORT(weighted_kernel);

Calculated smooth(const Values& values, size_t period, double rate) {
  return HWY_DYNAMIC_DISPATCH(smooth_kernel)(values, period, rate);
}

Calculated smooth_strength(const Values& values, size_t period) {
  return HWY_DYNAMIC_DISPATCH(strength_kernel)(values, period);
}

Calculated true_ranges(const Values& high, const Values& low, const Values& close) {
  return HWY_DYNAMIC_DISPATCH(ranges_kernel)(high, low, close);
}

Calculated roll_weighted(const Values& values, size_t width) {
  return HWY_DYNAMIC_DISPATCH(weighted_kernel)(values, width);
}

}  // namespace mimsy
#endif
