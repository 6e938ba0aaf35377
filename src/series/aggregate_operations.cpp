// The operations that queries name as aggregates.
#include <fmt/format.h>

#include "mimsy/series/arguments.h"
#include "mimsy/series/calendar.h"
#include "mimsy/series/figures.h"
#include "mimsy/series/indicators.h"
#include "mimsy/series/performance.h"
#include "mimsy/series/window_shapes.h"

namespace mimsy::arguments {
namespace {

template <Fold fold>
Series folded(const Series& x, Window each) {
  return window(fold, x, each);
}

template <Arithmetic op>
Series moved(const Series& x, Window window) {
  if (window.side != Window::Side::kBack) {
    const Series later = last_in(x, window);
    return calculate(op, &later, &x);
  }
  const Series before = shift(x, reversed(window.length.value_or(1)));
  return calculate(op, &x, &before);
}

template <Arithmetic op, bool ahead>
ValuePtr run_move_on(Arguments a, const Days& days) {
  const Period length = a.size() == 1 ? 1 : period(a[1]);
  const Series now{days, series(a[0]).on(days)};
  const Series then = shift(series(a[0]), ahead ? length : reversed(length), days);
  return make_value(ahead ? calculate(op, &then, &now) : calculate(op, &now, &then));
}

template <auto kernel>
constexpr size_t kInputs = std::is_invocable_v<decltype(kernel), Series, Window> ? 1 : 2;

// Whether the second input is a number, and not a series.
template <auto kernel>
constexpr bool kTakesLevel = std::is_invocable_v<decltype(kernel), Series, double, Window>;

template <Fit fit>
Series line_in_time(const Series& x, Window window) {
  return fit_to_time(fit, x, window);
}

template <Fit fit>
Series line_in_series(const Series& x, const Series& y, Window window) {
  return fit_to_series(fit, x, y, window);
}

// The arguments are one or two inputs, then perhaps a period. A window that looks ahead may also
// take the stock's own series and a date: a stock whose series ends before that date counts as
// delisted.
template <auto kernel, bool ahead>
ValuePtr run_windows(Arguments a) {
  const Days common = days(a[0]) & days(a[kTakesLevel<kernel> ? 0 : kInputs<kernel> - 1]);
  const auto run = [&](Window window, DayRange range) {
    if constexpr (kInputs<kernel> == 1) {
      return kernel(series(a[0]).between(range), window);
    } else if constexpr (kTakesLevel<kernel>) {
      return kernel(series(a[0]).between(range), std::get<double>(a[1]), window);
    } else {
      const Days shared = common.between(range);
      return kernel(series(a[0]).only_on(shared), series(a[1]).only_on(shared), window);
    }
  };
  const Arguments rest = a.subspan(kInputs<kernel>);
  if (!ahead) return make_value(run(rest.empty() ? Window{} : Window{period(rest[0])}, {}));
  const Period length = period(rest[0]);
  const auto run_ahead = [&](DayRange range, bool is_delisted) {
    if (is_delisted) return run({length, Window::Side::kAheadOrToEnd}, range);
    // A window of n days ahead is run as one that looks back, whose kernel is faster, and moved.
    const int* count = std::get_if<int>(&length);
    return count != nullptr ? moved_back(run({length}, range), common.between(range), *count)
                            : run({length, Window::Side::kAhead}, range);
  };
  if (rest.size() != 3) return make_value(run_ahead({}, false));

  // A symbol that comes back after a long gap was delisted, and is now another company's.
  const Days& life = days(rest[1]).empty() ? common : days(rest[1]);
  Series result;
  Day listed = kFirstDay;
  for (const Day relisted : days_after_long_gaps(life))
    result = fill_gaps(result, run_ahead({std::exchange(listed, relisted), relisted - 1}, true));
  const Series last = run_ahead({listed, kLastDay}, !life.empty() && life.last() < day(rest[2]));
  return make_value(result.days.empty() ? last : fill_gaps(result, last));
}

// The last value of each window that is full.
Series last_of(const Series& x, Window window) {
  return WindowWalk(x.days, window).map([&](size_t, size_t end) { return x.values[end - 1]; });
}

struct Traits {
  bool is_level = false;
  Role role = Role::kAggregate;
  // A change is counted from the day before its window or period, and with neither, over one day.
  bool is_change = false;
  int earlier_days = 0;
  std::array<decltype(Operation::run_on), 2> run_on = {};  // looking back, and ahead
};
constexpr Traits kLevel{.is_level = true};
// Queries name these in another way.
constexpr Traits kRenamed{.role = Role::kFunction};
constexpr Traits kPlainStatistic{.role = Role::kStatistic};
constexpr Traits kLevelStatistic{.is_level = true, .role = Role::kStatistic};
template <int earlier_days>
constexpr Traits kYearly{.role = Role::kStatistic, .earlier_days = earlier_days};
template <Arithmetic op>
constexpr Traits kChange{.is_change = true,
                         .run_on = {run_move_on<op, false>, run_move_on<op, true>}};

// The arguments are one or two series, two dates, and perhaps a unit. A period's figure is the
// kernel's result for the one window that holds all its days.
template <auto kernel, const Traits& traits>
ValuePtr run_figures(Arguments a) {
  Series x = series(a[0]);
  Series y;
  if constexpr (kInputs<kernel> == 2 && !kTakesLevel<kernel>) {
    x = x.only_on(days(a[1]));
    y = series(a[1]).only_on(x.days);
  }
  const auto figure = [&](size_t begin, size_t end) {
    // With no day before the period, a change is counted from its first.
    const int width = static_cast<int>(end - begin) - (traits.is_change && begin == 0 ? 1 : 0);
    if (width == 0) return double{NAN};
    begin -= std::min<size_t>(begin, traits.is_change ? 1 : traits.earlier_days);
    const Series part = x.slice(begin, end);
    Series results;
    if constexpr (kInputs<kernel> == 1) {
      results = kernel(part, {width});
    } else if constexpr (kTakesLevel<kernel>) {
      results = kernel(part, std::get<double>(a[1]), {width});
    } else {
      results = kernel(part, y.slice(begin, end), {width});
    }
    const bool has_last = !results.days.empty() && results.days.last() == part.days.last();
    return has_last ? results.values[results.size() - 1] : NAN;
  };
  return make_value(
      figures_of(x.days, dates_among(a), optional_unit(a, kInputs<kernel> + 2), figure));
}

constexpr Traits kPlain{};

template <auto kernel, const Traits& traits = kPlain>
void add_windows(std::vector<Operation>& table, const std::string& name, std::string_view figure) {
  const auto add = [&](std::string_view prefix, std::initializer_list<Parameter> more, Needs needs,
                       ValuePtr (*run)(Arguments), std::string_view extent) {
    std::vector<Parameter> parameters{kX,
                                      kTakesLevel<kernel> ? Parameter{"level", Kind::kNumber} : kY};
    parameters.resize(kInputs<kernel>);
    parameters.insert(parameters.end(), more);
    table.push_back({std::string(prefix) + name, parameters, needs,
                     prefix.empty() ? traits.role : Role::kFunction, run,
                     fmt::format("{} {}", figure, extent), traits.is_level,
                     needs == Needs::kNearbyDays ? traits.run_on[prefix.empty() ? 0 : 1] : nullptr,
                     0, traits.is_change && needs == Needs::kItsDates ? 1 : traits.earlier_days});
  };
  using enum Needs;
  if (traits.is_change) {
    add("", {}, kNearbyDays, run_windows<kernel, false>, "over one day");
  } else if (traits.role == Role::kAggregate) {
    add("", {}, kAllDays, run_windows<kernel, false>, "since the first day");
  }
  add("", {kPeriod}, kNearbyDays, run_windows<kernel, false>, "over the period");
  add(kNextPrefix, {kPeriod}, kNearbyDays, run_windows<kernel, true>, "over the period to come");
  add(kNextPrefix, {kPeriod, {"stock", Kind::kSeries}, {"latest", Kind::kDate}}, kAllDays,
      run_windows<kernel, true>,
      "over the period to come, or up to the end if stock ends before latest");
  add(kFigurePrefix, {kFirstDate, kLastDate}, kItsDates, run_figures<kernel, traits>,
      "from first to last, on the last of those days");
  add(kFigurePrefix, {kFirstDate, kLastDate, kUnitOfTime}, kItsDates, run_figures<kernel, traits>,
      "for each period from first to last, on the last of its days");
}

template <Series (*kernel)(const Series&, size_t)>
ValuePtr run_recursive(Arguments a) {
  return make_value(kernel(series(a[0]), integer(a[1])));
}

ValuePtr run_atr(Arguments a) {
  return make_value(true_range_average(series(a[0]), series(a[1]), series(a[2]), integer(a[3])));
}

template <Fit fit>
void add_fits(std::vector<Operation>& table, const std::string& name, std::string_view figure) {
  add_windows<line_in_time<fit>, kPlainStatistic>(table, name,
                                                  fmt::format("the {} of x against time", figure));
  add_windows<line_in_series<fit>, kRenamed>(table, name + std::string(kWithSuffix),
                                             fmt::format("the {} of x against y", figure));
}

void add_shapes(std::vector<Operation>& table) {
  add_windows<quantile, kLevelStatistic>(table, "quantile",
                                         "the value with that fraction of the others below it");
  add_windows<window_rank, kRenamed>(table, "window_rank", "the last value's rank");
  add_windows<window_percentile, kRenamed>(table, "window_percentile",
                                           "the last value's percentile");
  add_windows<days_since_max, kPlainStatistic>(table, "days_since_max",
                                               "the days since the greatest value");
  add_windows<days_since_min, kPlainStatistic>(table, "days_since_min",
                                               "the days since the least value");
  add_windows<covariance, kPlainStatistic>(table, "covariance", "the sample covariance");
  add_windows<mean_deviation, kPlainStatistic>(table, "mean_deviation",
                                               "the mean distance from the mean");
  add_windows<skew, kPlainStatistic>(table, "skew", "the sample skew");
  add_windows<kurtosis, kPlainStatistic>(table, "kurtosis", "the sample excess kurtosis");
  add_fits<Fit::kSlope>(table, "slope", "slope");
  add_fits<Fit::kIntercept>(table, "intercept", "intercept");
  add_fits<Fit::kRSquared>(table, "r_squared", "r squared");
  add_fits<Fit::kResidual>(table, "residual", "last residual");
}

}  // namespace

std::vector<Operation> aggregate_operations() {
  using enum Needs;
  using enum Role;
  const Parameter count{"days", Kind::kDays};
  const Parameter high{"high", Kind::kSeries};
  const Parameter low{"low", Kind::kSeries};
  const Parameter close{"close", Kind::kSeries};
  // clang-format off
  std::vector<Operation> table{
    {"ema", {kX, count}, kFadingDays, kAggregate, run_recursive<exponential_average>, "the exponential average", true, nullptr, 37},
    {"smma", {kX, count}, kFadingDays, kStatistic, run_recursive<wilder_average>, "Wilder's smoothed average", true, nullptr, 74},
    {"rsi", {kX, count}, kFadingDays, kAggregate, run_recursive<relative_strength>, "Wilder's relative strength index", false, nullptr, 74},
    {"atr", {high, low, close, count}, kFadingDays, kAggregate, run_atr, "Wilder's average true range", false, nullptr, 74},
  };
  // clang-format on
  add_windows<folded<Fold::kAverage>, kLevel>(table, "average", "the mean");
  add_windows<folded<Fold::kSum>>(table, "sum", "the sum");
  add_windows<folded<Fold::kMin>, kLevel>(table, "min", "the least value");
  add_windows<folded<Fold::kMax>, kLevel>(table, "max", "the greatest value");
  add_windows<moved<Arithmetic::kSubtract>, kChange<Arithmetic::kSubtract>>(table, "move",
                                                                            "the change");
  add_windows<moved<Arithmetic::kPercentChange>, kChange<Arithmetic::kPercentChange>>(
      table, "pcmove", "the change in percent");
  add_windows<median, kLevel>(table, "median", "the median");
  add_windows<product>(table, "product", "the product");
  add_windows<weighted_average, kLevel>(table, "wma",
                                        "the mean with the weights 1, 2, 3 and so on");
  add_windows<sample_deviation>(table, "stdev", "the sample deviation");
  add_windows<population_deviation>(table, "stdevp", "the population deviation");
  add_windows<z_score>(table, "zscore", "the last value less the mean, in sample deviations");
  add_windows<correlation>(table, "correlation", "the correlation of x with y");
  add_windows<beta>(table, "beta", "cov(x, y) / var(y)");
  add_windows<first_in, kLevelStatistic>(table, "first", "the first value");
  add_windows<last_of, kLevelStatistic>(table, "last", "the last value");
  add_windows<folded<Fold::kAverage>, kPlainStatistic>(table, "share",
                                                       "the share of days that are 1");
  add_windows<longest_streak, kPlainStatistic>(table, "longest_streak",
                                               "the most true days in a row");
  add_windows<compound_return, kPlainStatistic>(table, "return", "the compound return");
  add_windows<annual_return, kYearly<1>>(table, "annual_return", "the compound return a year");
  add_windows<volatility, kYearly<kDaysToShowWeekends>>(table, "volatility",
                                                        "the yearly deviation of returns");
  add_windows<sharpe_ratio, kYearly<kDaysToShowWeekends>>(table, "sharpe",
                                                          "the yearly Sharpe ratio of returns");
  add_windows<max_drawdown, kPlainStatistic>(table, "max_drawdown", "the greatest fall of returns");
  add_shapes(table);
  return table;
}

}  // namespace mimsy::arguments
