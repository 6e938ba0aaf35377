// Argument accessors and common parameters, for the files that fill the table of operations.
#pragma once

#include "mimsy/series/operations.h"
#include "mimsy/series/series.h"

namespace mimsy::arguments {

inline const ValuePtr& value(const Argument& argument) { return std::get<ValuePtr>(argument); }
inline const Days& days(const Argument& argument) { return value(argument)->days(); }
inline const Series& series(const Argument& argument) { return value(argument)->series(); }
inline const Condition& condition(const Argument& argument) { return value(argument)->condition(); }
inline Period period(const Argument& argument) { return std::get<Period>(argument); }
inline int integer(const Argument& argument) { return std::get<int>(period(argument)); }
inline Day day(const Argument& argument) { return std::get<Date>(argument).day; }

inline std::optional<Span> optional_unit(Arguments all, size_t place) {
  return place < all.size() ? std::optional(std::get<Span>(period(all[place]))) : std::nullopt;
}

inline Operand operand(const Argument& argument) {
  if (const auto* number = std::get_if<double>(&argument)) return *number;
  return &series(argument);
}

inline constexpr Parameter kA{"a", Kind::kOperand};
inline constexpr Parameter kB{"b", Kind::kOperand};
inline constexpr Parameter kX{"x", Kind::kSeries};
inline constexpr Parameter kY{"y", Kind::kSeries};
inline constexpr Parameter kC{"c", Kind::kSeries};
inline constexpr Parameter kD{"d", Kind::kSeries};
inline constexpr Parameter kPeriod{"period", Kind::kWindow};
inline constexpr Parameter kFirstDate{"first", Kind::kDate};
inline constexpr Parameter kLastDate{"last", Kind::kDate};
inline constexpr Parameter kUnitOfTime{"unit", Kind::kUnit};

std::vector<Operation> number_operations();
std::vector<Operation> aggregate_operations();
std::vector<Operation> condition_operations();
std::vector<Operation> calendar_operations();

}  // namespace mimsy::arguments
