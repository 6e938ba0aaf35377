// Dates as files write them.
#pragma once

#include "mimsy/day.h"

namespace mimsy::feed {

// It matters only to dates like 1/2/2020 and 01-02-20.
enum class DateOrder { kMonthFirst, kDayFirst, kYearFirst };

// A time and zone after the date are ignored. A year of two digits is the latest such year not
// after `last_year`.
std::optional<Day> read_date(std::string_view cell, DateOrder order, int last_year);

// A count of days as spreadsheets keep dates, or of seconds or less since 1970, in UTC. Only a
// heading can show that such a number is a date.
std::optional<Day> read_serial_date(std::string_view cell);

// Whether read_date() takes it with the month or the day first.
bool is_date(std::string_view cell);

}  // namespace mimsy::feed
