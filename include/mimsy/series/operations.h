// The table of operations on series. Each row is a function in the schema mimsy, and the
// translator builds its plans from these rows.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "mimsy/series/value.h"

namespace mimsy {

enum class Kind {
  kSeries,
  kWhole,    // a series, and never a partial one
  kOperand,  // a series or a number
  kNumber,
  kWindow,  // a positive period
  kDays,    // a positive count of days
  kOffset,  // any period
  kUnit,    // a week, month, quarter or year
  kDate,
  kInteger,
};

struct Parameter {
  std::string_view name;
  Kind kind;
};

struct Date {
  Day day;  // may lie just outside the calendar
  auto operator<=>(const Date&) const = default;
};

using Argument = std::variant<ValuePtr, double, Period, Date>;
using Arguments = std::span<const Argument>;
using ArgumentList = PooledVector<Argument>;

// What an operation does with partial values (see Value).
enum class Needs {
  kSameDay,
  kNearbyDays,    // no further than its periods; it gives only days that all its series have
  kWholePeriods,  // likewise, but its first and last results may be wrong at a cut
  kFadingDays,    // all earlier days, but each weighs less than the next (see Operation::fading)
  kAllDays,
  kItsDates,  // only the days between its two dates, from which it gives a whole result
};

// An aggregate is one that queries can name, as in "the 30 day average of". A statistic is an
// aggregate that must have a window or a period, which leaves its name free for a property. A call
// is written with brackets, as in "log(close)".
enum class Role { kFunction, kAggregate, kStatistic, kCall };

// With this before its name, an aggregate over windows looks ahead.
inline constexpr std::string_view kNextPrefix = "next_";
// With this before its name, it gives a figure for a range of dates (see figures.h).
inline constexpr std::string_view kFigurePrefix = "period_";

// With this after its name, an aggregate of one series takes a second.
inline constexpr std::string_view kWithSuffix = "_with";

struct Operation {
  std::string name;
  std::vector<Parameter> parameters;
  Needs needs;
  Role role;
  ValuePtr (*run)(Arguments);
  std::string summary;
  bool is_level = false;  // whether a result for prices is itself a price, as their average is
  // If it is not null, it gives the same as `run` on some of the first argument's days, and spends
  // no time on the others.
  ValuePtr (*run_on)(Arguments, const Days&) = nullptr;
  // For kFadingDays: after so many of its periods, a day's weight has fallen by 2^106.
  int fading = 0;
  // How many days before a window, or a figure's first date, its result may also depend on.
  int earlier_days = 0;
};

std::span<const Operation> operations();

const Operation* find_operation(std::string_view name, std::optional<size_t> arity = {});

// The range between the two dates among an operation's arguments.
template <class AnyArguments>
DayRange dates_among(const AnyArguments& arguments) {
  const auto first = std::ranges::find_if(
      arguments, [](const auto& argument) { return std::holds_alternative<Date>(argument); });
  return {std::get<Date>(first[0]).day, std::get<Date>(first[1]).day};
}

void check_period(std::string_view name, Kind kind, Period period);

// The days on which a result matters: those among the dates on which any condition is true.
struct Wanted {
  DayRange dates = {};
  Value* condition = nullptr;

  // Null unless there is a condition, and all its days are known.
  const Days* true_days() const {
    return condition != nullptr && condition->range() == DayRange{} ? &condition->condition().holds
                                                                    : nullptr;
  }
};

// For an operation on single days of one series. NaN is no value.
double apply_to_constant(const Operation& operation, double constant);

// Checks the arguments, and runs the operation. The result may lack the days that are not wanted.
ValuePtr apply(const Operation& operation, ArgumentList arguments, Wanted wanted = {});

}  // namespace mimsy
