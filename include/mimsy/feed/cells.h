// Numbers and dates as files write them.
#pragma once

#include <optional>
#include <string_view>

#include "mimsy/day.h"

namespace mimsy::feed {

enum class DecimalMark { kPoint, kComma };
enum class DateOrder { kMonthFirst, kDayFirst };

// An empty cell, or a usual spelling of "no value".
bool is_missing(std::string_view cell);

// Allows a currency sign, and marks between groups of three digits. The result is finite.
std::optional<double> read_number(std::string_view cell, DecimalMark mark);

// A time and zone after the date are ignored. `order` matters only to dates like 1/2/2020. A year
// of two digits is the latest such year not after `last_year`.
std::optional<Day> read_date(std::string_view cell, DateOrder order, int last_year);

}  // namespace mimsy::feed
