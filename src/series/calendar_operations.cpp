// The operations that go by the calendar.
#include "mimsy/series/arguments.h"
#include "mimsy/series/calendar.h"
#include "mimsy/series/condition.h"

namespace mimsy::arguments {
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

}  // namespace

std::vector<Operation> calendar_operations() {
  using enum Bar;
  using enum Needs;
  using enum Role;
  const Parameter n{"n", Kind::kInteger};
  const Parameter first{"first", Kind::kDate};
  const Parameter last{"last", Kind::kDate};
  const Parameter unit{"unit", Kind::kUnit};
  // clang-format off
  return {
    {"between", {kX, first, last}, kItsOwn, kFunction, run_between, "x on its days from first to last"},
    {"date_between", {kX, first, last}, kSameDay, kFunction, run_date_between, "on each day of x, whether it lies from first to last"},
    {"every_date", {kX}, kAllDays, kFunction, run_every_date, "true on every date from a week before the first day of x to its last"},
    {"on_weekday", {kX, n}, kSameDay, kFunction, run_on_weekday, "on each day of x, whether it is weekday n, from 1 for Monday"},
    {"in_month", {kX, n}, kSameDay, kFunction, run_in_month, "on each day of x, whether it is in month n"},
    {"first_day", {kX, unit}, kWholePeriods, kFunction, run_edges<first_days>, "on each day of x, whether it is the first in its period"},
    {"last_day", {kX, unit}, kWholePeriods, kFunction, run_edges<last_days>, "on each day of x, whether it is the last in its period"},

    {"bar_first", {kX, unit}, kWholePeriods, kFunction, run_bars<kFirst>, "on each period's last day, its first value"},
    {"bar_max", {kX, unit}, kWholePeriods, kFunction, run_bars<kMax>, "on each period's last day, its greatest value"},
    {"bar_min", {kX, unit}, kWholePeriods, kFunction, run_bars<kMin>, "on each period's last day, its least value"},
    {"bar_sum", {kX, unit}, kWholePeriods, kFunction, run_bars<kSum>, "on each period's last day, the sum of its values"},
    {"bar_last", {kX, unit}, kWholePeriods, kFunction, run_bars<kLast>, "on each period's last day, that day's value"},
  };
  // clang-format on
}

}  // namespace mimsy::arguments
