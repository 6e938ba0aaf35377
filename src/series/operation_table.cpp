// The rows of the table of operations that are not aggregates: numbers, conditions and the
// calendar.

#include "mimsy/series/arguments.h"
#include "mimsy/series/calendar.h"
#include "mimsy/series/condition.h"
#include "mimsy/series/figures.h"
#include "mimsy/series/period.h"
#include "mimsy/series/recurrences.h"
#include "mimsy/series/series.h"

namespace mimsy::arguments {
namespace {

template <Arithmetic op>
ValuePtr run_arithmetic(Arguments a) {
  return make_value(calculate(op, operand(a[0]), operand(a[1])));
}

template <Unary function>
ValuePtr run_unary(Arguments a) {
  return make_value(series_from(days(a[0]), calculate(function, series(a[0]).values)));
}

template <bool ahead, class... SomeDays>
ValuePtr run_shift(Arguments a, const SomeDays&... days) {
  return make_value(shift(series(a[0]), ahead ? period(a[1]) : reversed(period(a[1])), days...));
}

Numbers spread(Operand operand, const Days& days) {
  if (const auto* constant = std::get_if<double>(&operand)) return *constant;
  return std::get<const Series*>(operand)->spread_over(days);
}

ValuePtr run_choose(Arguments a) {
  const auto& [known, holds] = condition(a[0]);
  return make_value(series_from(known, blend(known.mark(holds), spread(operand(a[1]), known),
                                             spread(operand(a[2]), known), known.size())));
}

ValuePtr run_linear_recurrence(Arguments a) {
  return make_value(linear_recurrence(operand(a[0]), operand(a[1]), operand(a[2])));
}

ValuePtr run_parabolic_stop(Arguments a) {
  return make_value(
      parabolic_stop(series(a[0]), series(a[1]), std::get<double>(a[2]), std::get<double>(a[3])));
}

ValuePtr run_band_stop(Arguments a) {
  return make_value(band_stop(series(a[0]), series(a[1]), series(a[2])));
}

ValuePtr run_only(Arguments a) { return only_on(value(a[0]), condition(a[1]).holds); }

ValuePtr run_during(Arguments a) {
  return only_on(value(a[0]), while_true(days(a[0]), series(a[1])));
}

ValuePtr run_last_known(Arguments a) {
  return make_value(last_known(series(a[0]), days(a[1]),
                               a.size() == 3 ? std::optional(period(a[2])) : std::nullopt));
}

}  // namespace

std::vector<Operation> number_operations() {
  using enum Arithmetic;
  using enum Needs;
  using enum Role;
  using enum Unary;
  const Parameter distance{"distance", Kind::kOffset};
  const Parameter high{"high", Kind::kSeries};
  const Parameter low{"low", Kind::kSeries};
  const Parameter all_of_x{"x", Kind::kWhole};
  const Parameter all_of_c{"c", Kind::kWhole};
  // clang-format off
  return {
    {"add", {kA, kB}, kSameDay, kFunction, run_arithmetic<kAdd>, "a + b"},
    {"subtract", {kA, kB}, kSameDay, kFunction, run_arithmetic<kSubtract>, "a - b"},
    {"multiply", {kA, kB}, kSameDay, kFunction, run_arithmetic<kMultiply>, "a * b"},
    {"divide", {kA, kB}, kSameDay, kFunction, run_arithmetic<kDivide>, "a / b"},
    {"power", {kA, kB}, kSameDay, kFunction, run_arithmetic<kPower>, "a ^ b"},
    {"greatest", {kA, kB}, kSameDay, kFunction, run_arithmetic<kGreatest>, "the greater of a and b"},
    {"least", {kA, kB}, kSameDay, kFunction, run_arithmetic<kLeast>, "the lesser of a and b"},
    {"add_percent", {kA, kB}, kSameDay, kFunction, run_arithmetic<kAddPercent>, "a moved by b percent of its size; no value where a is 0"},

    {"abs", {kX}, kSameDay, kCall, run_unary<kAbs>, "the size of x"},
    {"log", {kX}, kSameDay, kCall, run_unary<kLog>, "the natural logarithm"},
    {"exp", {kX}, kSameDay, kCall, run_unary<kExp>, "e ^ x"},
    {"sqrt", {kX}, kSameDay, kCall, run_unary<kSqrt>, "the square root"},
    {"sign", {kX}, kSameDay, kCall, run_unary<kSign>, "1, 0 or -1"},
    {"floor", {kX}, kSameDay, kCall, run_unary<kFloor>, "the greatest whole number that is not above x"},
    {"round", {kX}, kSameDay, kCall, run_unary<kRound>, "the nearest whole number; a half goes away from 0"},

    {"linear_recurrence", {kA, kB, {"seed", Kind::kOperand}}, kAllDays, kFunction, run_linear_recurrence, "a times its own last value, or at first the seed, plus b"},
    {"parabolic_stop", {high, low, {"step", Kind::kNumber}, {"most", Kind::kNumber}}, kAllDays, kCall, run_parabolic_stop, "Wilder's parabolic stop and reverse"},
    {"band_stop", {{"upper", Kind::kSeries}, {"lower", Kind::kSeries}, kX}, kAllDays, kCall, run_band_stop, "the band that x has not passed since it passed the other; each moves only inwards"},

    {"ago", {kX, distance}, kNearbyDays, kFunction, run_shift<false>, "the value that long before each day", false, run_shift<false, Days>},
    {"later", {kX, distance}, kNearbyDays, kFunction, run_shift<true>, "the value that long after each day", false, run_shift<true, Days>},
    {"last_known", {all_of_x, kY}, kSameDay, kFunction, run_last_known, "on each day of y, the latest value of x"},
    {"last_known", {kX, kY, kPeriod}, kAllDays, kFunction, run_last_known, "on each day of y, the latest value of x within the period"},

    {"choose", {kC, kA, kB}, kSameDay, kFunction, run_choose, "a where c is true, and b where it is false"},
    {"only", {kX, kC}, kSameDay, kFunction, run_only, "x on the days on which c is true"},
    {"during", {kX, all_of_c}, kSameDay, kFunction, run_during, "x on the days on which the latest value of c is true"},
  };
  // clang-format on
}

namespace {

template <Comparison op>
ValuePtr run_comparison(Arguments a) {
  return make_value(compare(op, operand(a[0]), operand(a[1])).spread());
}

template <Comparison side>
Condition crosses(Arguments a) {
  const MarkedDays beyond = compare(side, operand(a[0]), operand(a[1]));
  return a.size() == 2 ? turns_true(beyond, -1, 0) : turns_true(beyond, period(a[2]), period(a[3]));
}

template <Comparison side>
ValuePtr run_cross(Arguments a) {
  return make_value(crosses<side>(a));
}

ValuePtr run_either_cross(Arguments a) {
  return make_value(logical_or(crosses<Comparison::kGreater>(a), crosses<Comparison::kLess>(a)));
}

template <Condition (*connect)(const Condition&, const Condition&)>
ValuePtr run_two(Arguments a) {
  return make_value(connect(condition(a[0]), condition(a[1])));
}

template <auto function>
ValuePtr run_one(Arguments a) {
  return make_value(function(condition(a[0])));
}

ValuePtr run_throughout(Arguments a) {
  return make_value(a.size() == 2 ? throughout(condition(a[0]), period(a[1]))
                                  : throughout(condition(a[0]), period(a[1]), period(a[2])));
}

ValuePtr run_known(Arguments a) { return make_value(Condition{days(a[0]), days(a[0])}); }

ValuePtr run_among(Arguments a) {
  return make_value(Condition{days(a[0]), days(a[0]) & condition(a[1]).holds});
}

ValuePtr run_if_any(Arguments a) {
  return make_value(Condition{days(a[0]), days(a[1]).empty() ? Days() : days(a[0])});
}

template <bool on>
ValuePtr run_first_after(Arguments a) {
  return make_value(Condition{days(a[1]), first_days_after(condition(a[0]).holds, days(a[1]), on)});
}

ValuePtr run_once_in(Arguments a) {
  const auto& [known, holds] = condition(a[0]);
  return make_value(Condition{known, spaced(holds, days(a[1]), period(a[2]))});
}

}  // namespace

std::vector<Operation> condition_operations() {
  using enum Comparison;
  using enum Needs;
  using enum Role;
  const Parameter start{"start", Kind::kOffset};
  const Parameter stop{"stop", Kind::kOffset};
  const Parameter all_of_y{"y", Kind::kWhole};
  // clang-format off
  return {
    {"less_than", {kA, kB}, kSameDay, kFunction, run_comparison<kLess>, "a < b"},
    {"at_most", {kA, kB}, kSameDay, kFunction, run_comparison<kAtMost>, "a <= b"},
    {"exactly", {kA, kB}, kSameDay, kFunction, run_comparison<kEqual>, "a = b"},
    {"other_than", {kA, kB}, kSameDay, kFunction, run_comparison<kUnequal>, "a <> b"},
    {"at_least", {kA, kB}, kSameDay, kFunction, run_comparison<kAtLeast>, "a >= b"},
    {"more_than", {kA, kB}, kSameDay, kFunction, run_comparison<kGreater>, "a > b"},
    {"crosses_above", {kA, kB}, kNearbyDays, kFunction, run_cross<kGreater>, "a is above b, and was not the day before"},
    {"crosses_above", {kA, kB, start, stop}, kNearbyDays, kFunction, run_cross<kGreater>, "a crosses above b on a day after start, up to stop"},
    {"crosses_below", {kA, kB}, kNearbyDays, kFunction, run_cross<kLess>, "a is below b, and was not the day before"},
    {"crosses_below", {kA, kB, start, stop}, kNearbyDays, kFunction, run_cross<kLess>, "a crosses below b on a day after start, up to stop"},
    {"crosses", {kA, kB}, kNearbyDays, kFunction, run_either_cross, "a crosses above or below b"},
    {"crosses", {kA, kB, start, stop}, kNearbyDays, kFunction, run_either_cross, "a crosses b on a day after start, up to stop"},
    {"throughout", {kC, kPeriod}, kNearbyDays, kFunction, run_throughout, "c is true on every day of each window"},
    {"throughout", {kC, start, stop}, kNearbyDays, kFunction, run_throughout, "c is true on every day from start to stop"},

    {"and", {kC, kD}, kSameDay, kFunction, run_two<logical_and>, "c AND d, as in SQL"},
    {"or", {kC, kD}, kSameDay, kFunction, run_two<logical_or>, "c OR d, as in SQL"},
    {"not", {kC}, kSameDay, kFunction, run_one<logical_not>, "NOT c"},
    {"both", {kC, kD}, kSameDay, kFunction, run_two<both>, "c AND d, but unknown where either is"},
    {"known", {kX}, kSameDay, kFunction, run_known, "true on the days of x"},
    {"among", {kX, kC}, kSameDay, kFunction, run_among, "on each day of x, whether c is true"},
    {"if_any", {kX, all_of_y}, kSameDay, kFunction, run_if_any, "on each day of x, whether y has any day at all"},

    {"days_since", {kC}, kAllDays, kFunction, run_one<days_since>, "the days of c since it was last true"},
    {"days_until", {kC}, kAllDays, kFunction, run_one<days_until>, "the days of c until it is next true"},
    {"held", {kC, kD}, kAllDays, kFunction, run_two<held>, "true from a day on which c is, up to one on which d is"},
    {"first_on_or_after", {kC, kX}, kAllDays, kFunction, run_first_after<true>, "on each day of x, whether it is the first on or after a day on which c is true"},
    {"first_after", {kC, kX}, kAllDays, kFunction, run_first_after<false>, "on each day of x, whether it is the first after a day on which c is true"},
    {"once_in", {kC, kX, kPeriod}, kAllDays, kFunction, run_once_in, "c, but true at most once in a period of the days of x"},
  };
  // clang-format on
}

namespace {

ValuePtr run_between(Arguments a) { return between(value(a[0]), {day(a[1]), day(a[2])}); }

ValuePtr run_date_between(Arguments a) {
  return make_value(Condition{days(a[0]), days(a[0]).between({day(a[1]), day(a[2])})});
}

ValuePtr run_every_date(Arguments a) {
  const Days& own = days(a[0]);
  const Days all =
      own.empty() ? own : Days::all_in(overlap({}, {own.first() - kDaysBeforeFirst, own.last()}));
  return make_value(Condition{all, all});
}

ValuePtr run_on_weekday(Arguments a) {
  return make_value(Condition{days(a[0]), on_weekday(days(a[0]), integer(a[1]))});
}

ValuePtr run_in_month(Arguments a) {
  return make_value(Condition{days(a[0]), in_month(days(a[0]), integer(a[1]))});
}

template <Days (*edges)(const Days&, Span)>
ValuePtr run_edges(Arguments a) {
  return make_value(Condition{days(a[0]), edges(days(a[0]), std::get<Span>(period(a[1])))});
}

template <Bar bar>
ValuePtr run_bars(Arguments a) {
  return make_value(bars(bar, series(a[0]), std::get<Span>(period(a[1]))));
}

ValuePtr run_spread(Arguments a) {
  return make_value(spread_figures(series(a[0]), days(a[1]), optional_unit(a, 2)));
}

ValuePtr run_at_end(Arguments a) {
  return make_value(at_period_ends(series(a[0]), optional_unit(a, 1)));
}

}  // namespace

std::vector<Operation> calendar_operations() {
  using enum Bar;
  using enum Needs;
  using enum Role;
  const Parameter n{"n", Kind::kInteger};
  const Parameter all_of_x{"x", Kind::kWhole};
  // clang-format off
  return {
    {"between", {kX, kFirstDate, kLastDate}, kItsDates, kFunction, run_between, "x on its days from first to last"},
    {"date_between", {kX, kFirstDate, kLastDate}, kSameDay, kFunction, run_date_between, "on each day of x, whether it lies from first to last"},
    {"every_date", {kX}, kAllDays, kFunction, run_every_date, "true on every date from a week before the first day of x to its last"},
    {"on_weekday", {kX, n}, kSameDay, kFunction, run_on_weekday, "on each day of x, whether it is weekday n, from 1 for Monday"},
    {"in_month", {kX, n}, kSameDay, kFunction, run_in_month, "on each day of x, whether it is in month n"},
    {"first_day", {kX, kUnitOfTime}, kWholePeriods, kFunction, run_edges<first_days>, "on each day of x, whether it is the first in its period"},
    {"last_day", {kX, kUnitOfTime}, kWholePeriods, kFunction, run_edges<last_days>, "on each day of x, whether it is the last in its period"},

    {"bar_first", {kX, kUnitOfTime}, kWholePeriods, kFunction, run_bars<kFirst>, "on each period's last day, its first value"},
    {"bar_max", {kX, kUnitOfTime}, kWholePeriods, kFunction, run_bars<kMax>, "on each period's last day, its greatest value"},
    {"bar_min", {kX, kUnitOfTime}, kWholePeriods, kFunction, run_bars<kMin>, "on each period's last day, its least value"},
    {"bar_sum", {kX, kUnitOfTime}, kWholePeriods, kFunction, run_bars<kSum>, "on each period's last day, the sum of its values"},
    {"bar_last", {kX, kUnitOfTime}, kWholePeriods, kFunction, run_bars<kLast>, "on each period's last day, that day's value"},

    {"spread", {all_of_x, kY}, kSameDay, kFunction, run_spread, "on each day of y, the last value of x"},
    {"spread", {all_of_x, kY, kUnitOfTime}, kSameDay, kFunction, run_spread, "on each day of y, the last value that x has in that day's period"},
    {"at_end", {kX}, kAllDays, kFunction, run_at_end, "the last value of x, on the last date of the calendar"},
    {"at_end", {kX, kUnitOfTime}, kAllDays, kFunction, run_at_end, "each period's last value of x, on that period's last date in the calendar"},
  };
  // clang-format on
}

}  // namespace mimsy::arguments
