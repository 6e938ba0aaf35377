// The vector kernel that goes once through an equity curve, for all its statistics.
#include "mimsy/backtest/statistics.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/backtest/curve_sums.cpp"
#include <hwy/foreach_target.h>

#include "mimsy/series/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mimsy::HWY_NAMESPACE {

// Most vectors of a curve lie wholly under its peak, and then only their least value matters.
class Drawdown {
 public:
  HWY_INLINE explicit Drawdown(double start)
      : peak_(start), peaks_(splat(start)), troughs_(peaks_) {}

  HWY_INLINE void add(Vector equity) {
    if (HWY_LIKELY(hn::AllFalse(kDoubles, hn::Gt(equity, peaks_)))) {
      troughs_ = hn::Min(troughs_, equity);
      return;
    }
    std::array<double, kLanes> each;  // NOLINT(*-member-init): it is filled at once
    store(equity, each.data());
    std::array<double, kLanes> peaks;  // NOLINT(*-member-init)
    kept_ = hn::Min(kept_, hn::Div(troughs_, peaks_));
    for (size_t i = 0; i < kLanes; ++i) peaks[i] = peak_ = std::max(peak_, each[i]);
    kept_ = hn::Min(kept_, hn::Div(equity, load(peaks.data())));
    troughs_ = peaks_ = splat(peak_);
  }

  HWY_INLINE double least_kept() const {
    return hn::GetLane(hn::MinOfLanes(kDoubles, hn::Min(kept_, hn::Div(troughs_, peaks_))));
  }

 private:
  double peak_;
  Vector peaks_;
  Vector troughs_;  // since the peak
  Vector kept_ = splat(1);
};

template <bool has_shorts, bool has_benchmark>
HWY_INLINE backtest::CurveSums sum_curve(const backtest::Curve& curve, double start,
                                         const double* ratios) {
  const size_t days = curve.cash.size();
  const double* cash = curve.cash.data();
  const double* longs = curve.longs.data();
  const double* shorts = curve.shorts.data();
  const auto equity_at = [&](size_t i) MIMSY_INLINED {
    const Vector owned = hn::Add(load(cash + i), load(longs + i));
    return has_shorts ? hn::Sub(owned, load(shorts + i)) : owned;
  };
  Drawdown drawdown(start);
  Vector least = splat(start);
  Vector equities = splat(0), exposures = equities, losses = equities;
  Vector firsts = equities, seconds = equities, thirds = equities, fourths = equities;
  Vector others = equities, other_squares = equities, products = equities;
  // The day at `i` is paired with the return that follows it. Lanes past the end are masked.
  const auto add = [&](size_t i, auto keep_day, auto keep_return, Vector equity) MIMSY_INLINED {
    const Vector inverse = hn::Div(splat(1), equity);
    const Vector gross = has_shorts ? hn::Add(load(longs + i), load(shorts + i)) : load(longs + i);
    const Vector gain = keep_return(hn::Mul(hn::Sub(equity_at(i + 1), equity), inverse));
    const Vector square = hn::Mul(gain, gain);
    drawdown.add(equity);
    least = hn::Min(least, equity);
    equities = hn::Add(equities, keep_day(equity));
    exposures = hn::Add(exposures, keep_day(hn::Mul(gross, inverse)));
    firsts = hn::Add(firsts, gain);
    seconds = hn::Add(seconds, square);
    thirds = hn::MulAdd(square, gain, thirds);
    fourths = hn::MulAdd(square, square, fourths);
    losses = hn::MulAdd(hn::Min(gain, splat(0)), gain, losses);
    if constexpr (has_benchmark) {
      const Vector other = keep_return(hn::Sub(load(ratios + i), splat(1)));
      others = hn::Add(others, other);
      other_squares = hn::MulAdd(other, other, other_squares);
      products = hn::MulAdd(other, gain, products);
    }
  };
  const auto all = [](Vector value) MIMSY_INLINED { return value; };
  const auto first = [](size_t count) MIMSY_INLINED {
    return [count](Vector value)
               MIMSY_INLINED { return hn::IfThenElseZero(hn::FirstN(kDoubles, count), value); };
  };
  size_t i = 0;
  for (; i + kLanes < days; i += kLanes) add(i, all, all, equity_at(i));
  add(i, first(days - i), first(days - i - 1),
      hn::IfThenElse(hn::FirstN(kDoubles, days - i), equity_at(i),
                     splat(curve.equity_at(days - 1))));
  const auto total = [](Vector value)
                         MIMSY_INLINED { return hn::GetLane(hn::SumOfLanes(kDoubles, value)); };
  return {total(equities),
          hn::GetLane(hn::MinOfLanes(kDoubles, least)),
          total(exposures),
          drawdown.least_kept(),
          {total(firsts), total(seconds), total(thirds), total(fourths)},
          total(losses),
          total(others),
          total(other_squares),
          total(products)};
}

backtest::CurveSums curve_kernel(const backtest::Curve& curve, double start, const double* ratios) {
  if (curve.shorts.size() != 0) {
    return ratios != nullptr ? sum_curve<true, true>(curve, start, ratios)
                             : sum_curve<true, false>(curve, start, ratios);
  }
  return ratios != nullptr ? sum_curve<false, true>(curve, start, ratios)
                           : sum_curve<false, false>(curve, start, ratios);
}

}  // namespace mimsy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mimsy {

HWY_EXPORT(curve_kernel);

backtest::CurveSums backtest::sums_of(const Curve& curve, double start,
                                      const double* benchmark_ratios) {
  return HWY_DYNAMIC_DISPATCH(curve_kernel)(curve, start, benchmark_ratios);
}

}  // namespace mimsy
#endif
