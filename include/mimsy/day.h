// Calendar days, and spans of the calendar.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace mimsy {

// Days since Monday 0001-01-01, in the proleptic Gregorian calendar.
using Day = int32_t;

inline constexpr Day kFirstDay = 0;
inline constexpr Day kLastDay = 3652058;  // 9999-12-31
inline constexpr Day kUnixEpoch = 719162;

// Both ends are included.
struct DayRange {
  Day first = kFirstDay;
  Day last = kLastDay;

  bool empty() const { return first > last; }
  bool contains(Day day) const { return day >= first && day <= last; }
  auto operator<=>(const DayRange&) const = default;
};

inline constexpr DayRange kNoDays{kLastDay, kFirstDay};

// The least range that covers both.
inline DayRange hull(DayRange a, DayRange b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  return {std::min(a.first, b.first), std::max(a.last, b.last)};
}

inline DayRange overlap(DayRange a, DayRange b) {
  return {std::max(a.first, b.first), std::min(a.last, b.last)};
}

// A length of calendar time, negative towards the past.
struct Span {
  int months = 0;
  int days = 0;

  Span operator-() const { return {-months, -days}; }
  auto operator<=>(const Span&) const = default;
};

inline Day to_day(std::chrono::year_month_day date) {
  return static_cast<Day>(std::chrono::sys_days(date).time_since_epoch().count()) + kUnixEpoch;
}

inline std::chrono::year_month_day to_date(Day day) {
  return std::chrono::sys_days(std::chrono::days(day - kUnixEpoch));
}

// Nothing if the calendar has no such day between years 1 and 9999.
std::optional<Day> make_day(int year, int month, int day);

// Adds as PostgreSQL adds an interval: months first, stopping at the end of a shorter month.
// A result outside the calendar is the day just outside it.
Day add_span(Day day, Span span);

// From 1 to 12, for an English name or at least its first three letters.
std::optional<int> month_named(std::string_view word);

// From 1 for Monday to 7, likewise.
std::optional<int> weekday_named(std::string_view word);
std::string_view month_name(int month);
std::string_view weekday_name(int weekday);

inline int weekday_of(Day day) { return day % 7 + 1; }

// The latest year that ends in these two digits and is not after `last_year`.
inline int full_year(int two_digits, int last_year) {
  return last_year - (last_year - two_digits + 100) % 100;
}

inline int month_of(Day day) { return static_cast<int>(unsigned{to_date(day).month()}); }
inline int year_of(Day day) { return static_cast<int>(to_date(day).year()); }

std::string format_day(Day day);

// Reads exactly YYYY-MM-DD.
std::optional<Day> parse_iso_day(std::string_view text);

}  // namespace mimsy
