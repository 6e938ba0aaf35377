// Deviations and correlations over windows.
//
// Rolling sums of squares are quick, but cancel where a window is nearly flat. The kernel says
// where, and those windows are worked out again in a way that cannot cancel.
#include "mimsy/series/deviations.h"

#include <algorithm>

#include "mimsy/series/indicator_kernels.h"
#include "mimsy/series/operands.h"

namespace mimsy {
namespace {

// Sums of values less one of their own, which leaves little to cancel.
template <class Number>
struct Sums {
  static Sums of(double value, double pivot) {
    const Number distance = Number{value} - pivot;
    return {distance, distance * distance, value, value};
  }
  Sums operator+(const Sums& other) const {
    return {sum + other.sum, squares + other.squares, std::min(least, other.least),
            std::max(most, other.most)};
  }
  // The summed squared deviations.
  Number centred(Number count) const {
    return exceeds(most, least) ? squares - sum * sum / count : 0;
  }

  Number sum = 0;
  Number squares = 0;
  double least = MinFold::kNothing;
  double most = MaxFold::kNothing;
};

template <class Number>
struct DeviationFold {
  using Total = Sums<Number>;
  static constexpr Total kNothing{};
  static Total combine(const Total& a, const Total& b) { return a + b; }

  Total lift(size_t i, size_t pivot) const { return Total::of(x[i], x[pivot]); }
  Number finish(const Total& total, Number count) const {
    return std::sqrt(total.centred(count) / (moment == Moment::kSample ? count - 1 : count));
  }

  Moment moment;
  const double* x;
};

template <class Number>
struct PairFold {
  struct Total {
    Sums<Number> x;
    Sums<Number> y;
    Number products;
  };
  static constexpr Total kNothing{{}, {}, 0};
  static Total combine(const Total& a, const Total& b) {
    return {a.x + b.x, a.y + b.y, a.products + b.products};
  }

  Total lift(size_t i, size_t pivot) const {
    const auto a = Sums<Number>::of(x[i], x[pivot]);
    const auto b = Sums<Number>::of(y[i], y[pivot]);
    return {a, b, a.sum * b.sum};
  }
  Number finish(const Total& total, Number count) const {
    const Number xx = total.x.centred(count);
    const Number yy = total.y.centred(count);
    const Number xy = xx == 0 ? 0 : total.products - total.x.sum * total.y.sum / count;
    if (yy == 0 || (xx == 0 && moment == Moment::kCorrelation)) return NAN;
    return moment == Moment::kBeta ? xy / yy : std::clamp<Number>(xy / std::sqrt(xx * yy), -1, 1);
  }

  Moment moment;
  const double* x;
  const double* y;
};

template <class Number, class Use>
auto with_fold(Moment moment, const Values& x, const Values* y, Use use) {
  return y == nullptr ? use(DeviationFold<Number>{moment, x.data()})
                      : use(PairFold<Number>{moment, x.data(), y->data()});
}

// Nothing if so many windows cancel that working them out one by one would cost more than a fold.
std::optional<Series> roll_and_repair(Moment moment, const Series& x, const Values* y,
                                      size_t width) {
  constexpr size_t kFoldCost = 2;
  auto [values, finite] = roll_moment(moment, x.values, y, width);
  const Days days = x.days.slice(width - 1, x.size());
  if (finite) return Series{days, values};
  const Days unsound = days - days.pick(mark_finite(values));
  if (unsound.size() * width > kFoldCost * x.size()) return {};
  for (const uint32_t i : days.indexes_of(unsound)) {
    values[i] = with_fold<long double>(moment, x.values, y, [&]<class Fold>(Fold fold) {
      typename Fold::Total total = Fold::kNothing;
      for (size_t k = i; k < i + width; ++k) total = Fold::combine(total, fold.lift(k, i));
      return static_cast<double>(fold.finish(total, width));
    });
  }
  return keep_finite(days, values);
}

Series measure(Moment moment, const Series& x, const Values* y, Window window) {
  if (const auto width = window.width_in(x.size())) {
    if (std::optional<Series> result = roll_and_repair(moment, x, y, *width)) return *result;
  }
  const auto fold_all = [&]<class Number>(Number) {
    return with_fold<Number>(moment, x.values, y, [&]<class Fold>(Fold fold) {
      return fold_windows<Fold>(
          x.days, window, [&](size_t i, size_t pivot) { return fold.lift(i, pivot); },
          [&](const typename Fold::Total& total, size_t size) {
            return fold.finish(total, static_cast<int>(size));
          });
    });
  };
  return with_enough_precision(window, {&x.values, y}, fold_all);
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
