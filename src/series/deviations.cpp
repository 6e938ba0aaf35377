// Deviations and correlations over windows.
//
// Rolling sums of squares are quick, but cancel where a window is nearly flat. The kernel says
// where, and those windows are worked out again in a way that cannot cancel.
#include "mimsy/series/deviations.h"

#include <algorithm>

#include "mimsy/series/indicator_kernels.h"
#include "mimsy/series/operands.h"
#include "mimsy/series/spread.h"

namespace mimsy {
namespace {

// For one series, y is left empty.
struct PairFold {
  struct Total {
    SpreadFold::Total x;
    SpreadFold::Total y;
    long double products;
  };
  static constexpr Total kNothing{SpreadFold::kNothing, SpreadFold::kNothing, 0};
  static Total combine(const Total& a, const Total& b) {
    if (a.x.count == 0 || b.x.count == 0) return a.x.count == 0 ? b : a;
    const long double weight = a.x.count * b.x.count / (a.x.count + b.x.count);
    return {SpreadFold::combine(a.x, b.x), SpreadFold::combine(a.y, b.y),
            a.products + b.products + (b.x.mean - a.x.mean) * (b.y.mean - a.y.mean) * weight};
  }
};

long double finish(Moment moment, const PairFold::Total& total) {
  const auto& [x, y, products] = total;
  if (moment == Moment::kSample) return x.deviation().value_or(NAN);
  if (moment == Moment::kPopulation) return x.is_flat() ? 0 : std::sqrt(x.squares / x.count);
  if (y.is_flat()) return NAN;
  if (moment == Moment::kBeta) return x.is_flat() ? 0 : products / y.squares;
  return x.is_flat() ? NAN : std::clamp(products / std::sqrt(x.squares * y.squares), -1.0L, 1.0L);
}

PairFold::Total total_of(std::span<const double> x, const double* y) {
  PairFold::Total total{SpreadFold::of(x), SpreadFold::kNothing, 0};
  if (y == nullptr) return total;
  total.y = SpreadFold::of({y, x.size()});
  for (size_t i = 0; i < x.size(); ++i) {
    total.products += (x[i] - total.x.mean) * (y[i] - total.y.mean);
  }
  return total;
}

// Nothing if so many windows cancel that working them out one by one would cost more than a fold.
std::optional<Series> roll_and_repair(Moment moment, const Series& x, const Values* y,
                                      size_t width) {
  constexpr size_t kFoldCost = 20;
  auto [values, finite] = roll_moment(moment, x.values, y, width);
  const Days days = x.days.slice(width - 1, x.size());
  if (finite) return Series{days, values};
  const Days unsound = days - days.pick(mark_finite(values));
  if (unsound.size() * width > kFoldCost * x.size()) return {};
  for (const uint32_t i : days.indexes_of(unsound)) {
    values[i] = static_cast<double>(
        finish(moment, total_of(x.values.span().subspan(i, width), y ? y->data() + i : nullptr)));
  }
  return keep_finite(days, values);
}

Series measure(Moment moment, const Series& x, const Values* y, Window window) {
  if (const auto width = window.width_in(x.size())) {
    if (std::optional<Series> result = roll_and_repair(moment, x, y, *width)) return *result;
  }
  return fold_windows<PairFold>(
      x.days, window,
      [&](size_t i) {
        return PairFold::Total{SpreadFold::of(x.values[i]),
                               y ? SpreadFold::of((*y)[i]) : SpreadFold::kNothing, 0};
      },
      [=](const PairFold::Total& total, size_t) { return finish(moment, total); });
}

}  // namespace

Series sample_deviation(const Series& series, Window window) {
  return measure(Moment::kSample, series, nullptr, window);
}

Series population_deviation(const Series& series, Window window) {
  return measure(Moment::kPopulation, series, nullptr, window);
}

Series z_score(const Series& series, Window window) {
  const Series last = last_in(series, window);
  const Series average = mimsy::window(Fold::kAverage, series, window);
  const Series distance = calculate(Arithmetic::kSubtract, &last, &average);
  const Series unit = sample_deviation(series, window);
  return calculate(Arithmetic::kDivide, &distance, &unit);
}

Series correlation(const Series& x, const Series& y, Window window) {
  return measure(Moment::kCorrelation, x, &y.values, window);
}

Series beta(const Series& x, const Series& y, Window window) {
  return measure(Moment::kBeta, x, &y.values, window);
}

}  // namespace mimsy
