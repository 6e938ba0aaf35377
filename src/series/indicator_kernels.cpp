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
                                [&](size_t i) HWY_ATTR { return smoother(load(next + i)); });
  return {std::move(out), finite};
}

Calculated strength_kernel(const Values& x, size_t period) {
  Values first_moves(period);
  fill_with(first_moves.data(), period, [&](size_t i) HWY_ATTR {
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
  const bool finite = fill_with(out.data() + 1, out.size() - 1, [&](size_t i) HWY_ATTR {
    const Vector move = difference(load(before + i + 1), load(before + i));
    return hn::Mul(splat(100), hn::Div(gains(hn::Max(move, splat(0))), sizes(hn::Abs(move))));
  });
  return {out, finite && size != 0 && std::isfinite(size)};
}

Calculated ranges_kernel(const Values& highs, const Values& lows, const Values& closes) {
  Values out(closes.size() - 1);
  const bool finite = fill_with(out.data(), out.size(), [&](size_t i) HWY_ATTR {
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
  const bool finite = fill_with(out.data(), out.size(), [&](size_t i) HWY_ATTR {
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

// The summed products of two series' deviations, window by window.
class Centred {
 public:
  HWY_INLINE Centred(const Values& x, const Values& y, const Values& x_sums, const Values& y_sums,
                     size_t width)
      : x_(x.data()),
        y_(y.data()),
        x_sums_(x_sums.data()),
        y_sums_(y_sums.data()),
        width_(width),
        inverse_(1 / static_cast<double>(width)) {
    Values products(x.size());
    double* out = products.data();
    for (size_t i = 0; i < x.size(); i += kLanes)
      store(hn::Mul(load(x_ + i), load(y_ + i)), out + i);
    sums_ = roll(Fold::kSum, products, width).values;
  }

  // The quick way, from rolling sums. A sum of squares is accurate if it exceeds least().
  HWY_INLINE Vector rolled(size_t i) const {
    return less_means(load(sums_.data() + i), load(x_sums_ + i), load(y_sums_ + i));
  }
  HWY_INLINE Vector least(size_t i, double fraction) const {
    return hn::Add(hn::Mul(load(sums_.data() + i), splat(fraction)), splat(1e-140));
  }

  // The slow way, measured from each window's first value, which leaves little to cancel.
  HWY_INLINE Vector direct(size_t i) const {
    Vector x_sum = splat(0);
    Vector y_sum = x_sum;
    Vector products = x_sum;
    for (size_t k = 1; k < width_; ++k) {
      const Vector x = hn::Sub(load(x_ + i + k), load(x_ + i));
      const Vector y = hn::Sub(load(y_ + i + k), load(y_ + i));
      x_sum = hn::Add(x_sum, x);
      y_sum = hn::Add(y_sum, y);
      products = hn::Add(products, hn::Mul(x, y));
    }
    return less_means(products, x_sum, y_sum);
  }

 private:
  HWY_INLINE Vector less_means(Vector products, Vector x_sum, Vector y_sum) const {
    return hn::Sub(products, hn::Mul(hn::Mul(x_sum, splat(inverse_)), y_sum));
  }

  const double* x_;
  const double* y_;
  const double* x_sums_;
  const double* y_sums_;
  size_t width_;
  double inverse_;
  Values sums_;
};

// Chooses between the rolled and the direct sums, for the windows of one vector.
class Precision {
 public:
  // Cancellation must leave at least `min_fraction_` of the sum of squares. Each consecutive
  // addition may be out by 1.1e-16 of the squares, in each of three sums, so the fraction for wide
  // windows keeps the root right to 1e-9. Narrow windows, where direct() is cheap, get the fraction
  // that keeps equal deviations tied.
  HWY_INLINE explicit Precision(size_t width)
      : is_narrow_(width <= 128),
        min_fraction_(is_narrow_ ? 5e-5 : 2e-7 * (static_cast<double>(width) / kLanes + 5)) {}

  // The rolled sum of squared deviations, with NaN in any lane where it is not accurate enough.
  HWY_INLINE Vector rolled(const Centred& squares, size_t i) const {
    return checked(squares.rolled(i), squares.least(i, min_fraction_));
  }
  HWY_INLINE Vector chosen(const Centred& squares, size_t i, Vector rolled) const {
    return needs_direct(rolled) ? checked(squares.direct(i), squares.least(i, 1e-20)) : rolled;
  }
  HWY_INLINE bool needs_direct(Vector rolled) const {
    return HWY_UNLIKELY(!hn::AllFalse(kDoubles, hn::IsNaN(rolled))) && is_narrow_;
  }

 private:
  HWY_INLINE static Vector checked(Vector sum, Vector least) {
    return hn::IfThenElse(hn::And(hn::Gt(sum, least), hn::Lt(sum, splat(1e140))), sum, splat(NAN));
  }

  bool is_narrow_;
  double min_fraction_;
};

Calculated moment_kernel(Moment moment, const Values& x, const Values* y, size_t width) {
  const Precision precision(width);
  const Values x_sums = roll(Fold::kSum, x, width).values;
  const Centred xx(x, x, x_sums, x_sums, width);
  Values out(x_sums.size());
  if (y == nullptr) {
    const Vector scale = splat(1 / static_cast<double>(width - (moment == Moment::kSample)));
    return {out, fill_with(out.data(), out.size(), [&](size_t i) HWY_ATTR {
              return hn::Sqrt(hn::Mul(precision.chosen(xx, i, precision.rolled(xx, i)), scale));
            })};
  }
  const Values y_sums = roll(Fold::kSum, *y, width).values;
  const Centred yy(*y, *y, y_sums, y_sums, width);
  const Centred xy(x, *y, x_sums, y_sums, width);
  return {out, fill_with(out.data(), out.size(), [&](size_t i) HWY_ATTR {
            const Vector x_rolled = precision.rolled(xx, i);
            const Vector y_rolled = precision.rolled(yy, i);
            const Vector x_squares = precision.chosen(xx, i, x_rolled);
            const Vector y_squares = precision.chosen(yy, i, y_rolled);
            const Vector products =
                precision.needs_direct(hn::Add(x_rolled, y_rolled)) ? xy.direct(i) : xy.rolled(i);
            if (moment == Moment::kBeta) {
              return hn::Add(hn::Div(products, y_squares), hn::Mul(x_squares, splat(0)));
            }
            const Vector r = hn::Div(products, hn::Sqrt(hn::Mul(x_squares, y_squares)));
            return hn::IfThenElse(hn::Gt(hn::Abs(r), splat(1)), hn::CopySign(splat(1), r), r);
          })};
}

}  // namespace mimsy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mimsy {

HWY_EXPORT(smooth_kernel);
HWY_EXPORT(strength_kernel);
HWY_EXPORT(ranges_kernel);
HWY_EXPORT(weighted_kernel);
HWY_EXPORT(moment_kernel);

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

Calculated roll_moment(Moment moment, const Values& x, const Values* y, size_t width) {
  return HWY_DYNAMIC_DISPATCH(moment_kernel)(moment, x, y, width);
}

}  // namespace mimsy
#endif
