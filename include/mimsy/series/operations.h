// The table of operations on series. Each row is a function in the schema mimsy, and the
// translator builds its plans from these rows.
#pragma once

#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "mimsy/series/value.h"

namespace mimsy {

enum class Kind {
  kSeries,
  kOperand,  // a series or a number
  kWindow,   // a positive period
  kOffset,   // any period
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

// What an operation does with excerpts (see Value).
enum class Needs {
  kNearbyDays,  // gives an excerpt of its result, looking no further than its periods
  kAllDays,
  kItsOwn,  // takes what it needs, and gives a whole result
};

// An aggregate is one that queries can name, as in "the 30 day average of".
enum class Role { kFunction, kAggregate };

struct Operation {
  std::string_view name;
  std::vector<Parameter> parameters;
  Needs needs;
  Role role;
  ValuePtr (*run)(Arguments);
  std::string_view summary;
};

std::span<const Operation> operations();

const Operation* find_operation(std::string_view name, size_t arity);

void check_period(std::string_view name, Kind kind, Period period);

// Checks the arguments, and runs the operation.
ValuePtr apply(const Operation& operation, std::vector<Argument> arguments);

}  // namespace mimsy
