// The operations that queries name as aggregates.
#include <fmt/format.h>

#include "mimsy/series/arguments.h"
#include "mimsy/series/calendar.h"
#include "mimsy/series/indicators.h"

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

// The arguments are one or two series, then perhaps a period. A window that looks ahead may also
// take the stock's own series and a date: a stock whose series ends before that date counts as
// delisted.
template <auto kernel, bool ahead>
ValuePtr run_windows(Arguments a) {
  const Days common = days(a[0]) & days(a[kInputs<kernel> - 1]);
  const auto run = [&](Window window, DayRange range) {
    if constexpr (kInputs<kernel> == 1) {
      return kernel(series(a[0]).between(range), window);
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

struct Traits {
  bool is_level = false;
  Needs with_no_period = Needs::kAllDays;
  std::array<decltype(Operation::run_on), 2> run_on = {};  // looking back, and ahead
};
constexpr Traits kLevel{.is_level = true};
template <Arithmetic op>
constexpr Traits kChange{.with_no_period = Needs::kNearbyDays,
                         .run_on = {run_move_on<op, false>, run_move_on<op, true>}};

template <auto kernel>
void add_windows(std::vector<Operation>& table, const std::string& name, std::string_view figure,
                 Traits traits = {}) {
  std::vector<Parameter> parameters{kX, kY};
  parameters.resize(kInputs<kernel>);
  const auto add = [&](bool ahead, Needs needs, std::string_view extent) {
    table.push_back({ahead ? std::string(kNextPrefix) + name : name, parameters, needs,
                     ahead ? Role::kFunction : Role::kAggregate,
                     ahead ? run_windows<kernel, true> : run_windows<kernel, false>,
                     fmt::format("{} {}", figure, extent), traits.is_level,
                     needs == Needs::kNearbyDays ? traits.run_on[ahead ? 1 : 0] : nullptr});
  };
  add(false, traits.with_no_period,
      traits.with_no_period == Needs::kAllDays ? "since the first day" : "over one day");
  parameters.push_back(kPeriod);
  add(false, Needs::kNearbyDays, "over the period");
  add(true, Needs::kNearbyDays, "over the period to come");
  parameters.insert(parameters.end(), {{"stock", Kind::kSeries}, {"latest", Kind::kDate}});
  add(true, Needs::kAllDays,
      "over the period to come, or up to the end if stock ends before latest");
}

template <Series (*kernel)(const Series&, size_t)>
ValuePtr run_recursive(Arguments a) {
  return make_value(kernel(series(a[0]), integer(a[1])));
}

ValuePtr run_atr(Arguments a) {
  return make_value(true_range_average(series(a[0]), series(a[1]), series(a[2]), integer(a[3])));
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
    {"rsi", {kX, count}, kFadingDays, kAggregate, run_recursive<relative_strength>, "Wilder's relative strength index", false, nullptr, 74},
    {"atr", {high, low, close, count}, kFadingDays, kAggregate, run_atr, "Wilder's average true range", false, nullptr, 74},
  };
  // clang-format on
  add_windows<folded<Fold::kAverage>>(table, "average", "the mean", kLevel);
  add_windows<folded<Fold::kSum>>(table, "sum", "the sum");
  add_windows<folded<Fold::kMin>>(table, "min", "the least value", kLevel);
  add_windows<folded<Fold::kMax>>(table, "max", "the greatest value", kLevel);
  add_windows<moved<Arithmetic::kSubtract>>(table, "move", "the change",
                                            kChange<Arithmetic::kSubtract>);
  add_windows<moved<Arithmetic::kPercentChange>>(table, "pcmove", "the change in percent",
                                                 kChange<Arithmetic::kPercentChange>);
  add_windows<median>(table, "median", "the median", kLevel);
  add_windows<product>(table, "product", "the product");
  add_windows<weighted_average>(table, "wma", "the mean with the weights 1, 2, 3 and so on",
                                kLevel);
  add_windows<sample_deviation>(table, "stdev", "the sample deviation");
  add_windows<population_deviation>(table, "stdevp", "the population deviation");
  add_windows<z_score>(table, "zscore", "the last value less the mean, in sample deviations");
  add_windows<correlation>(table, "correlation", "the correlation of x with y");
  add_windows<beta>(table, "beta", "cov(x, y) / var(y)");
  return table;
}

}  // namespace mimsy::arguments
