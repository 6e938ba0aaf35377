// Indicators, as TA-Lib has them.
#include "mimsy/series/indicators.h"

#include "mimsy/series/rolling.h"

namespace mimsy {
namespace {

// For a weighted average wider than this, fold_windows() is quicker than the vector kernel.
constexpr size_t kWidestWeightedRoll = 5000;

// Each factor may put a product out by 1.1e-16 of itself, and two products must still tie.
constexpr size_t kMostFactors = 30'000;
constexpr double kModerateProduct = 1e140;

// A product that has vanished stays 0 in its lane of the vector.
bool has_zero_at_end(const Values& products) {
  return std::ranges::count(products.span().last(std::min<size_t>(products.size(), 8)), 0) != 0;
}

struct ProductFold {
  using Total = long double;
  static constexpr Total kNothing = 1;
  static Total combine(Total a, Total b) { return a * b; }
};

template <class Number>
struct WeightedFold {
  struct Total {
    Number count;
    Number sum;
    Number weighted;
  };
  static constexpr Total kNothing{0, 0, 0};
  static Total combine(Total a, Total b) {
    return {a.count + b.count, a.sum + b.sum, a.weighted + b.weighted + a.count * b.sum};
  }
};

// Makes a series by giving the n results to the last n of `days`.
Series ending_with(const Days& days, Calculated results) {
  Days last = days.slice(days.size() - results.values.size(), days.size());
  return series_from(std::move(last), std::move(results));
}

constexpr double kModerateFactor = 8;

// So many moderate factors can be multiplied as doubles, in several lanes at once.
double product_of_all(const Values& factors) {
  constexpr size_t kLanes = 16;
  constexpr size_t kFactorsInLane = 320;
  long double total = 1;
  size_t next = 0;
  while (factors.size() - next >= kLanes) {
    std::array<double, kLanes> lanes{};
    lanes.fill(1);
    for (size_t left = std::min(kFactorsInLane, (factors.size() - next) / kLanes); left > 0;
         --left, next += kLanes) {
#pragma GCC unroll 16
      for (size_t lane = 0; lane < kLanes; ++lane) lanes[lane] *= factors[next + lane];
    }
    for (const double lane : lanes) total *= lane;
  }
  for (; next < factors.size(); ++next) total *= factors[next];
  return static_cast<double>(total + 0);
}

Series smoothed(const Series& series, size_t period, double rate) {
  if (series.size() < period) return {};
  return ending_with(series.days, smooth(series.values, period, rate));
}

}  // namespace

Series product(const Series& series, Window window) {
  if (const auto width = window.width_in(series.size());
      width && *width <= kMostAdditions &&
      are_within(series.values, std::exp2(1000 / static_cast<double>(*width)))) {
    return ending_with(series.days, roll(Fold::kProduct, series.values, *width));
  }
  if (window.width_in(series.size()) == series.size() && series.size() <= kMostFactors &&
      are_within(series.values, kModerateFactor)) {
    return keep_finite(series.days.slice(series.size() - 1, series.size()),
                       Values(1, product_of_all(series.values)));
  }
  const auto in_long_double = [&] {
    return fold_windows<ProductFold>(
        series.days, window, [&](size_t i, size_t) { return series.values[i]; },
        [](long double total, size_t) { return total + 0; });
  };
  if (!window.is_all_so_far()) return in_long_double();
  // While the products are moderate, none on the way to one can have overflowed or vanished. Those
  // are kept whatever comes later, so that an append changes none of them.
  Values products = fold_so_far(Fold::kProduct, series.values);
  if (series.size() <= kMostFactors && are_within(products, kModerateProduct) &&
      !has_zero_at_end(products))
    return {series.days, std::move(products)};
  Series result = in_long_double();
  for (size_t i = 0; i < std::min(result.size(), kMostFactors); ++i) {
    const double size = std::abs(products[i]);
    if (!(size >= 1 / kModerateProduct && size <= kModerateProduct)) break;
    result.values[i] = products[i];
  }
  return result;
}

Series weighted_average(const Series& series, Window window) {
  if (const auto width = window.width_in(series.size()); width && *width <= kWidestWeightedRoll) {
    Calculated results = roll_weighted(series.values, *width);
    if (results.finite) return ending_with(series.days, std::move(results));
  }
  return with_enough_precision(window, {&series.values}, [&]<class Number>(Number) {
    using Total = typename WeightedFold<Number>::Total;
    return fold_windows<WeightedFold<Number>>(
        series.days, window,
        [&](size_t i, size_t) {
          return Total{1, series.values[i], series.values[i]};
        },
        [](Total total, size_t) { return total.weighted / (total.count * (total.count + 1) / 2); });
  });
}

Series exponential_average(const Series& series, size_t period) {
  return smoothed(series, period, 2 / static_cast<double>(period + 1));
}

Series wilder_average(const Series& series, size_t period) {
  return smoothed(series, period, 1 / static_cast<double>(period));
}

Series relative_strength(const Series& series, size_t period) {
  if (series.size() <= period) return {};
  return ending_with(series.days, smooth_strength(series.values, period));
}

Series true_range_average(const Series& high, const Series& low, const Series& close,
                          size_t period) {
  const Days days = high.days & low.days & close.days;
  if (days.size() < 2) return {};
  return wilder_average(ending_with(days, true_ranges(high.on(days), low.on(days), close.on(days))),
                        period);
}

}  // namespace mimsy
