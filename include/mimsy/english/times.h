// When a question is about: dates and periods, as people say them.
#pragma once

#include "mimsy/english/words.h"

namespace mimsy::english {

// How long a window is, as in "20 day".
struct Length {
  bool is_one_day() const { return count == "1" && unit == "day"; }
  bool operator==(const Length&) const = default;

  std::string count;  // a number, or the name of a definition's argument
  std::string_view unit;
};

struct Time {
  enum class Kind {
    kLatest,
    kYesterday,
    kOneDay,
    kEndOf,    // the last day on which there is a value, in `dates`
    kStartOf,  // likewise the first
    kDates,
    kLast,      // so long, up to the latest date
    kToDate,    // the calendar unit in which the latest date falls
    kPrevious,  // the one before that
    kBeforeLatest,
  };

  bool is_period() const { return kind >= Kind::kDates; }
  bool runs_to_latest() const {
    return kind == Kind::kLast || kind == Kind::kToDate ||
           (is_period() && dates.last == kLastDay && kind == Kind::kDates);
  }
  // In the exact language: as the period of a figure, and as a condition. The second is empty if
  // all dates pass.
  std::string as_period() const;
  std::string as_condition() const;
  bool operator==(const Time&) const = default;

  Kind kind;
  DayRange dates = {};
  Length length = {};
  bool starts_on_named_day = false;  // and not with a month, a year, or the end of one
};

// "day", "week", "month", "quarter" or "year", and how many words say so. 0 if none does.
std::pair<std::string_view, size_t> unit_at(const Words& words, size_t ahead = 0);

// "20 day", "52wk" or "three trading days", and how many words it takes.
std::pair<Length, size_t> length_at(const Words& words, size_t ahead = 0);

// Takes a time with its preposition, if one comes next. A bare year or date counts only if
// `may_be_bare`, since it could be a number.
std::optional<Time> accept_time(Words& words, Day today, bool may_be_bare = false);

// Takes a test of the date, such as "year = 2016" or "date between A and B".
std::optional<Time> accept_date_test(Words& words, Day today);

// Takes dates that come again and again, such as "on Mondays", and gives their condition.
std::optional<std::string> accept_recurring(Words& words);

}  // namespace mimsy::english
