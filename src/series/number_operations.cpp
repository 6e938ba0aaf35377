// The operations that calculate with series, and move or choose their values.
#include "mimsy/series/arguments.h"
#include "mimsy/series/carrying.h"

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

ValuePtr run_ago(Arguments a) { return make_value(shift(series(a[0]), reversed(period(a[1])))); }
ValuePtr run_later(Arguments a) { return make_value(shift(series(a[0]), period(a[1]))); }

Numbers spread(Operand operand, const Days& days) {
  if (const auto* constant = std::get_if<double>(&operand)) return *constant;
  return std::get<const Series*>(operand)->spread_over(days);
}

ValuePtr run_choose(Arguments a) {
  const auto& [known, holds] = condition(a[0]);
  return make_value(series_from(known, blend(known.mark(holds), spread(operand(a[1]), known),
                                             spread(operand(a[2]), known), known.size())));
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
  const Parameter all_of_x{"x", Kind::kWhole};
  const Parameter all_of_c{"c", Kind::kWhole};
  // clang-format off
  return {
    {"add", {kA, kB}, kSameDay, kFunction, run_arithmetic<kAdd>, "a + b"},
    {"subtract", {kA, kB}, kSameDay, kFunction, run_arithmetic<kSubtract>, "a - b"},
    {"multiply", {kA, kB}, kSameDay, kFunction, run_arithmetic<kMultiply>, "a * b"},
    {"divide", {kA, kB}, kSameDay, kFunction, run_arithmetic<kDivide>, "a / b"},
    {"power", {kA, kB}, kSameDay, kFunction, run_arithmetic<kPower>, "a ^ b"},
    {"add_percent", {kA, kB}, kSameDay, kFunction, run_arithmetic<kAddPercent>, "a moved by b percent of its size; no value where a is 0"},

    {"abs", {kX}, kSameDay, kCall, run_unary<kAbs>, "the size of x"},
    {"log", {kX}, kSameDay, kCall, run_unary<kLog>, "the natural logarithm"},
    {"exp", {kX}, kSameDay, kCall, run_unary<kExp>, "e ^ x"},
    {"sqrt", {kX}, kSameDay, kCall, run_unary<kSqrt>, "the square root"},

    {"ago", {kX, distance}, kNearbyDays, kFunction, run_ago, "the value that long before each day"},
    {"later", {kX, distance}, kNearbyDays, kFunction, run_later, "the value that long after each day"},
    {"last_known", {all_of_x, kY}, kSameDay, kFunction, run_last_known, "on each day of y, the latest value of x"},
    {"last_known", {kX, kY, kPeriod}, kAllDays, kFunction, run_last_known, "on each day of y, the latest value of x within the period"},

    {"choose", {kC, kA, kB}, kSameDay, kFunction, run_choose, "a where c is true, and b where it is false"},
    {"only", {kX, kC}, kSameDay, kFunction, run_only, "x on the days on which c is true"},
    {"during", {kX, all_of_c}, kSameDay, kFunction, run_during, "x on the days on which the latest value of c is true"},
  };
  // clang-format on
}

}  // namespace mimsy::arguments
