// Dates as files write them.
#pragma once

#include "mimsy/day.h"

namespace mimsy::feed {

// The order of a date's fields, which matters only for dates like 1/2/2020 and 01-02-20.
enum class DateOrder { kMonthFirst, kDayFirst, kYearFirst };

// A time and zone after the date are ignored. A year of two digits is the latest such year not
// after `last_year`.
std::optional<Day> read_date(std::string_view cell, DateOrder order, int last_year);

// Reads a spreadsheet's date, which is a count of days. Only a heading tells it from a number.
std::optional<Day> read_serial_date(std::string_view cell);

// The last day of 200101, 2001-01, 2001M01, 2001.01 or Jan 2001. Where months are hundredths of a
// year, 2001.1 is October.
std::optional<Day> read_month(std::string_view cell, bool has_hundredths = false);
std::optional<Day> end_of_month(int year, int month);

// A time of day.
struct Clock {
  int second;                 // from midnight
  std::optional<int> offset;  // the seconds by which its zone is ahead of UTC, if it has one
};

// The first time written with a colon in the cell, with any AM, PM or zone after it.
std::optional<Clock> read_clock(std::string_view cell);

// Whether read_date() accepts the cell with either the month or the day first.
bool is_date(std::string_view cell);

}  // namespace mimsy::feed
