// Reads dates as people write them, such as "March 9, 2009" or "Q4 2016".
#pragma once

#include "mimsy/english/times.h"

namespace mimsy::english {

inline constexpr Pattern kNow =
    "today|right? now|currently|at present/moment|"
    "latest/current/last trading? date/day/session/bar only?|"
    "most recent trading? date/day/session/bar";

// The word's value, if it is written as a whole number between those two.
std::optional<int> whole_number(const Word& word, int least, int most);
std::optional<int> year_in(const Word& word);
std::optional<int> month_in(const Word& word);
// The days of `count` months, of which that one is the first.
DayRange months_from(int year, int month, int count);
Time time_of(DayRange dates);

// Reads the names of days and of longer parts of the calendar. What it does not finish, it puts
// back.
class DateReader {
 public:
  DateReader(Words& words, Day today) : words_(words), today_(today) {}

  // A date that names no year takes `year`, if there is one.
  std::optional<DayRange> date(std::optional<int> year = {});
  std::optional<DayRange> end_of_range(std::optional<int> year = {});
  std::optional<Time> range(const Pattern& link);

 private:
  std::optional<DayRange> written();
  std::optional<int> closing_year();
  std::optional<DayRange> part_of_year();
  std::optional<int> day_of_month();
  std::optional<DayRange> with_month();
  std::optional<DayRange> years();

  Words& words_;
  Day today_;
  std::optional<int> year_;
};

}  // namespace mimsy::english
