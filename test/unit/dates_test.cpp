// Dates as people write them.
#include "mimsy/language/dates.h"

#include "support.h"

namespace mimsy::language {
namespace {

// Today is Wednesday 1993-05-12.
std::string read(std::string_view text) {
  const std::optional<DayRange> date = parse_date(text, day("1993-05-12"));
  if (!date) return "none";
  return format_day(date->first) +
         (date->first == date->last ? "" : " to " + format_day(date->last));
}

void expect_dates(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [text, expected] : cases) EXPECT_EQ(read(text), expected) << text;
}

TEST(Dates, FullSpellingsIgnoreTimes) {
  expect_dates({{"1990-01-02", "1990-01-02"},
                {"1990-01-02T23:59:59.5Z", "1990-01-02"},
                {"2023-04-14 00:00:00+09:00", "2023-04-14"},
                {"Tue Jan 2 10:00:00 EST 1990", "1990-01-02"},
                {"19900102", "1990-01-02"},
                {"1/2/90", "1990-01-02"},
                {"1990/1/2", "1990-01-02"},
                {"3 December 80", "1980-12-03"},
                {"3-December-80 14:23:00", "1980-12-03"},
                {"3-dec-05", "1905-12-03"},
                {"March 4, 1984 11:01", "1984-03-04"},
                {"Tue Jan 1 11:56 1980", "1980-01-01"},
                {"the 4th of July, 1999 at 7 pm", "1999-07-04"}});
}

TEST(Dates, WhatIsLeftOutIsTheLatestMatchNotAfterToday) {
  expect_dates({{"June 25th", "1992-06-25"},
                {"May 12", "1993-05-12"},
                {"10th", "1993-05-10"},
                {"31st", "1993-03-31"},
                {"2/29", "1992-02-29"},
                {"Thursday at 3", "1993-05-06"},
                {"wednesday", "1993-05-12"},
                {"friday 13th at 1530", "1992-11-13"},
                {"christmas", "1992-12-25"}});
}

TEST(Dates, AMonthOrYearIsAllItsDays) {
  expect_dates({{"1990", "1990-01-01 to 1990-12-31"},
                {"February 1992", "1992-02-01 to 1992-02-29"},
                {"1992-02", "1992-02-01 to 1992-02-29"},
                {"last year", "1992-01-01 to 1992-12-31"},
                {"last quarter", "1993-01-01 to 1993-03-31"},
                {"next week", "1993-05-17 to 1993-05-23"},
                {"june", "1992-06-01 to 1992-06-30"}});
}

TEST(Dates, TwoDigitYearsReachOnlyToNextYear) {
  expect_dates({{"1/1/94", "1994-01-01"}, {"1/1/95", "1895-01-01"}});
}

TEST(Dates, RelativeDatesCountFromToday) {
  expect_dates({{"today 7pm", "1993-05-12"},
                {"now", "1993-05-12"},
                {"this morning at 5", "1993-05-12"},
                {"yesterday", "1993-05-11"},
                {"tomorrow", "1993-05-13"},
                {"next Wednesday 17:00", "1993-05-19"},
                {"next thursday", "1993-05-13"},
                {"last wednesday", "1993-05-05"},
                {"last tuesday", "1993-05-11"},
                {"three days ago", "1993-05-09"},
                {"a month ago", "1993-04-12"},
                {"four weeks from today", "1993-06-09"},
                {"two years from today", "1995-05-12"},
                {"ten days after 25th June 03:00", "1992-07-05"},
                {"three weeks before christmas", "1992-12-04"},
                {"the second friday after christmas", "1993-01-08"},
                {"the day before yesterday", "1993-05-10"}});
}

TEST(Dates, AnImpossibleDateIsNone) {
  for (const char* text : {"",
                           "the",
                           "soon",
                           "2/30/90",
                           "13/1/90",
                           "1990-02-29",
                           "June 31st",
                           "0th",
                           "Mon Jan 1 1980",
                           "0000-01-01",
                           "1/2/3/4",
                           "1/2/199",
                           "99999 years ago",
                           "99999999 weeks ago",
                           "3 days",
                           "ago",
                           "days from",
                           "may june",
                           "-",
                           "3 days ago tomorrow"}) {
    EXPECT_EQ(read(text), "none") << text;
  }
}

}  // namespace
}  // namespace mimsy::language
