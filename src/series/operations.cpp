// The table of operations on series.
#include "mimsy/series/operations.h"

#include <algorithm>

#include "mimsy/series/operands.h"
#include "mimsy/series/windows.h"

namespace mimsy {
namespace {

const ValuePtr& value(const Argument& argument) { return std::get<ValuePtr>(argument); }
const Series& series(const Argument& argument) { return value(argument)->series(); }
const Condition& condition(const Argument& argument) { return value(argument)->condition(); }
Period period(const Argument& argument) { return std::get<Period>(argument); }

DayRange range(const Argument& first, const Argument& last) {
  return {std::get<Date>(first).day, std::get<Date>(last).day};
}

Operand operand(const Argument& argument) {
  if (const auto* number = std::get_if<double>(&argument)) return *number;
  return &series(argument);
}

template <Arithmetic op>
ValuePtr run_arithmetic(Arguments a) {
  return make_value(calculate(op, operand(a[0]), operand(a[1])));
}

template <Comparison op>
ValuePtr run_comparison(Arguments a) {
  return make_value(compare(op, operand(a[0]), operand(a[1])).spread());
}

template <Fold fold>
ValuePtr run_fold(Arguments a) {
  return make_value(a.size() == 1 ? running(fold, series(a[0]))
                                  : window(fold, series(a[0]), period(a[1])));
}

template <Arithmetic op>
ValuePtr run_move(Arguments a) {
  const Series before = shift(series(a[0]), a.size() == 1 ? -1 : reversed(period(a[1])));
  return make_value(calculate(op, &series(a[0]), &before));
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
ValuePtr run_logic(Arguments a) {
  return make_value(connect(condition(a[0]), condition(a[1])));
}

ValuePtr run_not(Arguments a) { return make_value(logical_not(condition(a[0]))); }

ValuePtr run_ago(Arguments a) { return make_value(shift(series(a[0]), reversed(period(a[1])))); }

ValuePtr run_later(Arguments a) { return make_value(shift(series(a[0]), period(a[1]))); }

ValuePtr run_throughout(Arguments a) {
  return make_value(a.size() == 2 ? throughout(condition(a[0]), period(a[1]))
                                  : throughout(condition(a[0]), period(a[1]), period(a[2])));
}

ValuePtr run_known(Arguments a) {
  return make_value(Condition{value(a[0])->days(), value(a[0])->days()});
}

ValuePtr run_between(Arguments a) { return between(value(a[0]), range(a[1], a[2])); }

ValuePtr run_date_between(Arguments a) {
  const Days& days = value(a[0])->days();
  return make_value(Condition{days, days.between(range(a[1], a[2]))});
}

template <int (*field)(Day)>
ValuePtr run_date_field(Arguments a) {
  const Days& days = value(a[0])->days();
  std::vector<Day> chosen = days.list();
  std::erase_if(chosen,
                [wanted = std::get<int>(period(a[1]))](Day day) { return field(day) != wanted; });
  return make_value(Condition{days, Days::of(chosen)});
}

ValuePtr run_among(Arguments a) {
  const Days& days = value(a[0])->days();
  return make_value(Condition{days, days & value(a[1])->days()});
}

ValuePtr run_if_any(Arguments a) {
  const Days& days = value(a[0])->days();
  return make_value(Condition{days, value(a[1])->days().empty() ? Days() : days});
}

std::vector<Operation> make_table() {
  using enum Arithmetic;
  using enum Comparison;
  using enum Fold;
  using enum Needs;
  using enum Role;
  const Parameter a{"a", Kind::kOperand};
  const Parameter b{"b", Kind::kOperand};
  const Parameter x{"x", Kind::kSeries};
  const Parameter y{"y", Kind::kSeries};
  const Parameter n{"n", Kind::kInteger};
  const Parameter c{"c", Kind::kSeries};
  const Parameter d{"d", Kind::kSeries};
  const Parameter period{"period", Kind::kWindow};
  const Parameter distance{"distance", Kind::kOffset};
  const Parameter start{"start", Kind::kOffset};
  const Parameter stop{"stop", Kind::kOffset};
  const Parameter first{"first", Kind::kDate};
  const Parameter last{"last", Kind::kDate};
  // clang-format off
  return {
    {"add", {a, b}, kNearbyDays, kFunction, run_arithmetic<kAdd>, "a + b"},
    {"subtract", {a, b}, kNearbyDays, kFunction, run_arithmetic<kSubtract>, "a - b"},
    {"multiply", {a, b}, kNearbyDays, kFunction, run_arithmetic<kMultiply>, "a * b"},
    {"divide", {a, b}, kNearbyDays, kFunction, run_arithmetic<kDivide>, "a / b"},
    {"power", {a, b}, kNearbyDays, kFunction, run_arithmetic<kPower>, "a ^ b"},
    {"add_percent", {a, b}, kNearbyDays, kFunction, run_arithmetic<kAddPercent>, "a moved by b percent of its size; no value where a is 0"},

    {"ago", {x, distance}, kNearbyDays, kFunction, run_ago, "the value that long before each day"},
    {"later", {x, distance}, kNearbyDays, kFunction, run_later, "the value that long after each day"},

    {"average", {x, period}, kNearbyDays, kAggregate, run_fold<kAverage>, "the mean of each window"},
    {"average", {x}, kAllDays, kAggregate, run_fold<kAverage>, "the mean since the first day"},
    {"sum", {x, period}, kNearbyDays, kAggregate, run_fold<kSum>, "the sum of each window"},
    {"sum", {x}, kAllDays, kAggregate, run_fold<kSum>, "the sum since the first day"},
    {"min", {x, period}, kNearbyDays, kAggregate, run_fold<kMin>, "the least value of each window"},
    {"min", {x}, kAllDays, kAggregate, run_fold<kMin>, "the least value since the first day"},
    {"max", {x, period}, kNearbyDays, kAggregate, run_fold<kMax>, "the greatest value of each window"},
    {"max", {x}, kAllDays, kAggregate, run_fold<kMax>, "the greatest value since the first day"},
    {"move", {x, period}, kNearbyDays, kAggregate, run_move<kSubtract>, "the change over the period"},
    {"move", {x}, kNearbyDays, kAggregate, run_move<kSubtract>, "the change over one day"},
    {"pcmove", {x, period}, kNearbyDays, kAggregate, run_move<kPercentChange>, "the change over the period, in percent"},
    {"pcmove", {x}, kNearbyDays, kAggregate, run_move<kPercentChange>, "the change over one day, in percent"},

    {"less_than", {a, b}, kNearbyDays, kFunction, run_comparison<kLess>, "a < b"},
    {"at_most", {a, b}, kNearbyDays, kFunction, run_comparison<kAtMost>, "a <= b"},
    {"exactly", {a, b}, kNearbyDays, kFunction, run_comparison<kEqual>, "a = b"},
    {"other_than", {a, b}, kNearbyDays, kFunction, run_comparison<kUnequal>, "a <> b"},
    {"at_least", {a, b}, kNearbyDays, kFunction, run_comparison<kAtLeast>, "a >= b"},
    {"more_than", {a, b}, kNearbyDays, kFunction, run_comparison<kGreater>, "a > b"},

    {"crosses_above", {a, b}, kNearbyDays, kFunction, run_cross<kGreater>, "a is above b, and was not the day before"},
    {"crosses_above", {a, b, start, stop}, kNearbyDays, kFunction, run_cross<kGreater>, "a crosses above b on a day after start, up to stop"},
    {"crosses_below", {a, b}, kNearbyDays, kFunction, run_cross<kLess>, "a is below b, and was not the day before"},
    {"crosses_below", {a, b, start, stop}, kNearbyDays, kFunction, run_cross<kLess>, "a crosses below b on a day after start, up to stop"},
    {"crosses", {a, b}, kNearbyDays, kFunction, run_either_cross, "a crosses above or below b"},
    {"crosses", {a, b, start, stop}, kNearbyDays, kFunction, run_either_cross, "a crosses b on a day after start, up to stop"},

    {"throughout", {c, period}, kNearbyDays, kFunction, run_throughout, "c is true on every day of each window"},
    {"throughout", {c, start, stop}, kNearbyDays, kFunction, run_throughout, "c is true on every day from start to stop"},

    {"and", {c, d}, kAllDays, kFunction, run_logic<logical_and>, "c AND d, as in SQL"},
    {"or", {c, d}, kAllDays, kFunction, run_logic<logical_or>, "c OR d, as in SQL"},
    {"not", {c}, kNearbyDays, kFunction, run_not, "NOT c"},
    {"both", {c, d}, kNearbyDays, kFunction, run_logic<both>, "c AND d, but unknown where either is"},
    {"known", {x}, kNearbyDays, kFunction, run_known, "true on the days of x"},

    {"between", {x, first, last}, kItsOwn, kFunction, run_between, "x on its days from first to last"},
    {"date_between", {x, first, last}, kNearbyDays, kFunction, run_date_between, "on each day of x, whether it lies from first to last"},
    {"on_weekday", {x, n}, kNearbyDays, kFunction, run_date_field<weekday_of>, "on each day of x, whether it is weekday n, from 1 for Monday"},
    {"in_month", {x, n}, kNearbyDays, kFunction, run_date_field<month_of>, "on each day of x, whether it is in month n"},
    {"among", {x, y}, kAllDays, kFunction, run_among, "on each day of x, whether it is a day of y"},
    {"if_any", {x, y}, kAllDays, kFunction, run_if_any, "on each day of x, whether y has any day at all"},
  };
  // clang-format on
}

}  // namespace

std::span<const Operation> operations() {
  static const std::vector<Operation> table = make_table();
  return table;
}

const Operation* find_operation(std::string_view name, size_t arity) {
  const std::span<const Operation> table = operations();
  const auto found = std::ranges::find_if(table, [&](const Operation& operation) {
    return operation.name == name && operation.parameters.size() == arity;
  });
  return found == table.end() ? nullptr : &*found;
}

}  // namespace mimsy
