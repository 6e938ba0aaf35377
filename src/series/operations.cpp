// The table of operations on series, and how one is applied to its arguments.
#include "mimsy/series/operations.h"

#include <algorithm>
#include <map>

#include "mimsy/error.h"
#include "mimsy/interrupt.h"
#include "mimsy/series/arguments.h"
#include "mimsy/series/calendar.h"

namespace mimsy {

std::span<const Operation> operations() {
  static const std::vector<Operation> table = [] {
    using namespace arguments;
    std::vector<Operation> all;
    for (const auto part :
         {number_operations, aggregate_operations, condition_operations, calendar_operations}) {
      for (Operation& operation : part()) all.push_back(std::move(operation));
    }
    return all;
  }();
  return table;
}

const Operation* find_operation(std::string_view name, std::optional<size_t> arity) {
  static const auto by_name = [] {
    std::multimap<std::string_view, const Operation*> all;
    for (const Operation& operation : operations()) all.emplace(operation.name, &operation);
    return all;
  }();
  for (auto [next, end] = by_name.equal_range(name); next != end; ++next) {
    if (!arity || next->second->parameters.size() == arity) return next->second;
  }
  return nullptr;
}

namespace {

ArgumentList made_whole(ArgumentList arguments) {
  for (Argument& argument : arguments) {
    if (auto* value = std::get_if<ValuePtr>(&argument)) *value = whole(*value);
  }
  return arguments;
}

bool has_no_days(const Argument& argument) {
  const auto* value = std::get_if<ValuePtr>(&argument);
  return value != nullptr && (*value)->days().empty();
}

// The days that were not read stop mattering once their weight has faded, and the first series has
// then changed. While it stays the same it may add nothing, and so leave them all the say.
DayRange range_after_fading(int fading, Arguments arguments, DayRange range, const Days& days) {
  if (!cuts_of(range).start) return range;
  const size_t faded = size_t{1} * fading * arguments::integer(arguments.back());
  if (days.size() <= faded) return kNoDays;
  const Series later = arguments::series(arguments.front()).between({days.at(faded), range.last});
  for (size_t i = 1; i < later.size(); ++i) {
    if (exceeds(later.values[i], later.values[i - 1]) ||
        exceeds(later.values[i - 1], later.values[i]))
      return {later.days.at(i), range.last};
  }
  return kNoDays;
}

// Where a result is right, if its inputs are right in `range`.
DayRange range_of_result(const Operation& operation, Arguments arguments, DayRange range,
                         const Days& days) {
  const Needs needs = operation.needs;
  if (needs == Needs::kFadingDays)
    return range_after_fading(operation.fading, arguments, range, days);
  if (needs == Needs::kSameDay || std::ranges::any_of(arguments, has_no_days)) return range;
  const Cuts cuts = cuts_of(range);
  if (cuts.start && operation.earlier_days != 0) {
    // A window that is full here may still lack the earlier days.
    const size_t unsure = std::min<size_t>(operation.earlier_days, days.size());
    return range_covered_by(days.slice(unsure, days.size()), cuts);
  }
  const DayRange stretch = range_covered_by(days, cuts);
  if (needs == Needs::kNearbyDays || stretch.empty()) return stretch;
  return {stretch.first + (cuts.start ? 1 : 0), stretch.last - (cuts.end ? 1 : 0)};
}

bool have_their_dates(const Operation& operation, Arguments arguments) {
  const DayRange dates = dates_among(arguments);
  return std::ranges::all_of(arguments, [&](const Argument& argument) {
    const auto* value = std::get_if<ValuePtr>(&argument);
    return value == nullptr || (*value)->covers(dates, operation.earlier_days);
  });
}

}  // namespace

void check_period(std::string_view name, Kind kind, Period period) {
  const Span length =
      std::holds_alternative<int>(period) ? Span{0, std::get<int>(period)} : std::get<Span>(period);
  const auto too_long = [](int count) { return count < -kLastDay || count > kLastDay; };
  if (too_long(length.months) || too_long(length.days)) {
    throw Error(sqlstate::kOutOfRange, "{} is longer than the calendar", name);
  }
  if ((kind == Kind::kWindow || kind == Kind::kDays) &&
      (length.months < 0 || length.days < 0 || length == Span{})) {
    throw Error(sqlstate::kBadArgument, "{} must be positive", name);
  }
  if (kind == Kind::kUnit && !is_bar_unit(length)) {
    throw Error(sqlstate::kBadArgument, "{} must be a week, a month, a quarter or a year", name);
  }
}

double apply_to_constant(const Operation& operation, double constant) {
  const Days day = Days::all_in({0, 0});
  return apply(operation, {make_value(keep_finite(day, Values(1, constant)))})
      ->series()
      .spread_over(day)[0];
}

ValuePtr apply(const Operation& operation, ArgumentList arguments, Wanted wanted) {
  check_interrupt();
  DayRange range;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const auto [name, kind] = operation.parameters[i];
    if (const auto* period = std::get_if<Period>(&arguments[i])) {
      check_period(name, kind, *period);
    } else if (auto* value = std::get_if<ValuePtr>(&arguments[i])) {
      if (kind == Kind::kWhole) *value = whole(*value);
      range = overlap(range, (*value)->range());
    }
  }
  if (operation.run_on != nullptr && range == DayRange{}) {
    const Days& own = std::get<ValuePtr>(arguments.front())->days();
    const Days* true_days = wanted.true_days();
    const Days days = (true_days != nullptr ? *true_days : own).between(wanted.dates);
    if (days.size() < own.size() / 8) return operation.run_on(arguments, own & days);
  }
  const bool takes_dates = operation.needs == Needs::kItsDates;
  if (range == DayRange{} || (takes_dates && have_their_dates(operation, arguments)))
    return operation.run(arguments);
  if (takes_dates || operation.needs == Needs::kAllDays)
    return operation.run(made_whole(std::move(arguments)));

  ValuePtr result = operation.run(arguments);
  range = range_of_result(operation, arguments, range, result->days());
  result->mark_partial(range, [&operation, arguments = std::move(arguments)] {
    check_interrupt();
    return operation.run(made_whole(arguments));
  });
  return result;
}

}  // namespace mimsy
