// The operations that make conditions, or take them.
#include "mimsy/series/arguments.h"
#include "mimsy/series/condition.h"

namespace mimsy::arguments {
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

}  // namespace mimsy::arguments
