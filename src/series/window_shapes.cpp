// Statistics of where a window's values lie. A narrow window of a fixed width takes the vector
// kernel, and any other a method whose cost hardly grows with the width.
#include "mimsy/series/window_shapes.h"

#include <deque>

#include "mimsy/series/indicators.h"
#include "mimsy/series/series.h"
#include "mimsy/series/sorting.h"

namespace mimsy {
namespace {

constexpr size_t kWidestShapeRoll = 300;

std::optional<Series> rolled_shape(WindowShape shape, const Series& series, Window window) {
  const std::optional<size_t> width = window.width_in(series.size());
  if (!width || *width > kWidestShapeRoll || !are_moderate(&series.values)) return {};
  return series_from(series.days.slice(*width - 1, series.size()),
                     roll_shape(shape, series.values, *width));
}

// The values of a moving window, in a Fenwick tree over all the series' values in order.
class OrderedWindow {
 public:
  struct Part {
    long double sum = 0;
    double count = 0;
  };

  explicit OrderedWindow(const Values& values)
      : values_(values), sorted_(values.size()), places_(values.size()), tree_(values.size() + 1) {
    const Indexes order = order_of(values.span());
    for (size_t place = 0; place < order.size(); ++place) {
      sorted_[place] = values[order[place]];
      places_[order[place]] = place;
    }
  }

  void move_to(size_t begin, size_t end) {
    while (end_ < end) change(end_++, 1);
    while (begin_ < begin) change(begin_++, -1);
  }

  // The window's values that pass a test, which must hold for the least values only.
  template <class Test>
  Part least(Test test) const {
    Part total;
    const std::span sorted = sorted_.span();
    for (size_t i = std::ranges::partition_point(sorted, test) - sorted.begin(); i != 0; i &= i - 1)
      total = {total.sum + tree_[i].sum, total.count + tree_[i].count};
    return total;
  }

 private:
  void change(size_t index, double by) {
    for (size_t i = places_[index] + 1; i < tree_.size(); i += i & -i) {
      const double count = tree_[i].count + by;
      tree_[i] = {count == 0 ? 0 : tree_[i].sum + by * values_[index], count};
    }
  }

  const Values& values_;
  Values sorted_;
  Indexes places_;
  std::vector<Part> tree_;
  size_t begin_ = 0;
  size_t end_ = 0;
};

Series standing_in(WindowShape shape, const Series& series, Window window) {
  if (std::optional<Series> result = rolled_shape(shape, series, window)) return *result;
  OrderedWindow ordered(series.values);
  return WindowWalk(series.days, window).map([&](size_t begin, size_t end) {
    ordered.move_to(begin, end);
    const double last = series.values[end - 1];
    const auto count = static_cast<double>(end - begin);
    const double above =
        count - ordered.least([&](double value) { return !exceeds(value, last); }).count;
    if (shape == WindowShape::kRank) return above + 1;
    const double below = ordered.least([&](double value) { return exceeds(last, value); }).count;
    return 50 * (below - above + count + 1) / count;
  });
}

Series days_since_extreme(WindowShape shape, const Series& series, Window window) {
  if (std::optional<Series> result = rolled_shape(shape, series, window)) return *result;
  const double sign = shape == WindowShape::kSinceMax ? 1 : -1;
  // The days that exceed all later ones so far.
  std::deque<size_t> records;
  size_t next = 0;
  return WindowWalk(series.days, window).map([&](size_t begin, size_t end) {
    for (; next < end; records.push_back(next++)) {
      while (!records.empty() &&
             !exceeds(sign * series.values[records.back()], sign * series.values[next]))
        records.pop_back();
    }
    while (records.front() < begin) records.pop_front();
    return end - 1 - records.front();
  });
}

// The first four powers of the distances from a pivot.
struct PowersFold {
  using Total = std::array<long double, 4>;
  static constexpr Total kNothing{};
  static Total combine(const Total& a, const Total& b) {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
  }
};

Series moment_ratio_of(WindowShape shape, const Series& series, Window window) {
  if (std::optional<Series> result = rolled_shape(shape, series, window)) return *result;
  const auto lift = [&](size_t i, size_t pivot) {
    const long double d = static_cast<long double>(series.values[i]) - series.values[pivot];
    return PowersFold::Total{d, d * d, d * d * d, d * d * d * d};
  };
  const auto finish = [&](const PowersFold::Total& sums, size_t size) {
    const auto count = static_cast<double>(size);
    const auto [mean, squares, cubes, fourths] =
        std::tuple(sums[0] / count, sums[1] / count, sums[2] / count, sums[3] / count);
    const long double variance = squares - mean * mean;
    const long double ratio = shape == WindowShape::kSkew
                                  ? (cubes - 3 * mean * squares + 2 * mean * mean * mean) /
                                        (variance * std::sqrt(variance))
                                  : (fourths - 4 * mean * cubes + 6 * mean * mean * squares -
                                     3 * mean * mean * mean * mean) /
                                        (variance * variance);
    const auto [scale, shift] = adjustment_for(shape, count);
    return ratio * scale + shift;
  };
  // Only a window that is not flat has a z-score.
  return fold_windows<PowersFold>(series.days, window, lift, finish)
      .only_on(z_score(series, window).days);
}

// Arithmetic on series and constants, so that the formulas below can be read.
class Quantity {
 public:
  // NOLINTBEGIN(*-explicit-*)
  Quantity(Series series) : value_(std::move(series)) {}
  Quantity(double constant) : value_(constant) {}
  // NOLINTEND(*-explicit-*)

  const Series& series() const { return std::get<Series>(value_); }

  friend Quantity operator+(const Quantity& a, const Quantity& b) {
    return join(Arithmetic::kAdd, a, b);
  }
  friend Quantity operator-(const Quantity& a, const Quantity& b) {
    return join(Arithmetic::kSubtract, a, b);
  }
  friend Quantity operator*(const Quantity& a, const Quantity& b) {
    return join(Arithmetic::kMultiply, a, b);
  }
  friend Quantity operator/(const Quantity& a, const Quantity& b) {
    return join(Arithmetic::kDivide, a, b);
  }
  friend Quantity at_most_one(const Quantity& a) { return join(Arithmetic::kLeast, a, 1.0); }

 private:
  Operand operand() const {
    const auto* constant = std::get_if<double>(&value_);
    return constant != nullptr ? Operand(*constant) : Operand(&series());
  }
  static Quantity join(Arithmetic op, const Quantity& a, const Quantity& b) {
    if (a.value_.index() == 0 || b.value_.index() == 0)
      return calculate(op, a.operand(), b.operand());
    return calculate_constants(op, std::get<double>(a.value_), std::get<double>(b.value_));
  }

  std::variant<Series, double> value_;
};

Quantity size_of_windows(const Series& series, Window window) {
  if (const std::optional<size_t> width = window.width_in(series.size()))
    return static_cast<double>(*width);
  return WindowWalk(series.days, window).map([](size_t begin, size_t end) { return end - begin; });
}

}  // namespace

SampleAdjustment adjustment_for(WindowShape shape, double count) {
  if (shape == WindowShape::kSkew)
    return {count < 3 ? NAN : std::sqrt(count * (count - 1)) / (count - 2), 0};
  const double factor = count < 4 ? NAN : (count - 1) / ((count - 2) * (count - 3));
  return {(count + 1) * factor, -3 * (count - 1) * factor};
}

Series window_rank(const Series& series, Window window) {
  return standing_in(WindowShape::kRank, series, window);
}
Series window_percentile(const Series& series, Window window) {
  return standing_in(WindowShape::kPercentile, series, window);
}
Series days_since_max(const Series& series, Window window) {
  return days_since_extreme(WindowShape::kSinceMax, series, window);
}
Series days_since_min(const Series& series, Window window) {
  return days_since_extreme(WindowShape::kSinceMin, series, window);
}
Series skew(const Series& series, Window window) {
  return moment_ratio_of(WindowShape::kSkew, series, window);
}
Series kurtosis(const Series& series, Window window) {
  return moment_ratio_of(WindowShape::kKurtosis, series, window);
}

// The distances above the mean add up to those below it.
Series mean_deviation(const Series& series, Window window) {
  if (std::optional<Series> result = rolled_shape(WindowShape::kMeanDeviation, series, window))
    return *result;
  OrderedWindow ordered(series.values);
  return WindowWalk(series.days, window).map([&](size_t begin, size_t end) {
    ordered.move_to(begin, end);
    const auto [sum, count] = ordered.least([](double) { return true; });
    const long double mean = sum / count;
    const OrderedWindow::Part below = ordered.least([&](double value) { return value < mean; });
    const long double distance = 2 * (mean * below.count - below.sum) / count;
    return distance < kTie * std::abs(mean) ? 0 : distance;
  });
}

// A weighted average is the line's value a third of the way from the middle day to the last.
Series fit_to_time(Fit fit, const Series& series, Window window) {
  const Quantity count = size_of_windows(series, window);
  const Quantity mean = mimsy::window(Fold::kAverage, series, window);
  const Quantity lead = Quantity(weighted_average(series, window)) - mean;
  // One day has no line.
  const Quantity steps = count - 1.0;
  switch (fit) {
    case Fit::kSlope: return (lead * (6.0 / steps)).series();
    case Fit::kIntercept: return (mean - lead * (3.0 * steps / steps)).series();
    case Fit::kResidual:
      return (Quantity(last_in(series, window)) - (mean + lead * (3.0 * steps / steps))).series();
    case Fit::kRSquared: break;
  }
  const Quantity ratio = lead / population_deviation(series, window);
  return at_most_one(ratio * ratio * (3.0 * (count + 1.0) / steps)).series();
}

Series fit_to_series(Fit fit, const Series& x, const Series& y, Window window) {
  if (fit == Fit::kRSquared) {
    const Quantity r = correlation(x, y, window);
    return (r * r).series();
  }
  const Quantity slope = beta(x, y, window);
  if (fit == Fit::kSlope) return slope.series();
  const Quantity intercept = Quantity(mimsy::window(Fold::kAverage, x, window)) -
                             slope * mimsy::window(Fold::kAverage, y, window);
  return (fit == Fit::kIntercept
              ? intercept
              : Quantity(last_in(x, window)) - (intercept + slope * last_in(y, window)))
      .series();
}

}  // namespace mimsy
