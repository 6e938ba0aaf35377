// Dates as files write them.
#include "mimsy/feed/dates.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "mimsy/feed/headings.h"
#include "mimsy/text.h"

namespace mimsy::feed {
namespace {

using namespace std::string_view_literals;

bool is_word_byte(char c) { return is_letter(c) || !is_ascii(c); }
bool is_among(std::string_view bytes, char c) { return bytes.find(c) != std::string_view::npos; }

// 0 if there are no digits.
int number_in(std::string_view digits) {
  int number = 0;
  std::from_chars(digits.begin(), digits.end(), number);
  return number;
}

// Reads a month's name in English, German, Dutch, French, Spanish, Portuguese or Italian.
std::optional<int> month_in_any_language(std::string_view word) {
  constexpr std::array kStarts{
      "jan ene gen"sv,  "feb fev"sv,      "mar mrz mrt maa"sv, "apr avr abr"sv, "may mai mei mag"sv,
      "jun juin giu"sv, "jul juil lug"sv, "aug aou ago"sv,     "sep set"sv,     "oct okt out ott"sv,
      "nov"sv,          "dec dez dic"sv};
  if (const std::optional<int> month = month_named(word)) return month;
  const std::string folded = fold(word);
  for (int month = 1; month <= 12; ++month) {
    for (const std::string_view start : split(kStarts[month - 1], " ")) {
      if (folded.starts_with(start)) return month;
    }
  }
  return {};
}

bool is_time(std::string_view text) {
  if (take_while(text, [](char c) { return is_among("T ,_", c); }).empty()) return false;
  const size_t digits = take_while(text, is_digit).size();
  if (digits != 6 && digits != 4 && (digits == 0 || !text.starts_with(':'))) return false;
  return std::ranges::all_of(
      text, [](char c) { return is_digit(c) || is_letter(c) || is_among(":.,+- /_[]()", c); });
}

// A number, or a month's name.
struct DatePart {
  int value = 0;
  size_t digits = 0;
};

void skip_separators(std::string_view& text) {
  take_while(text, [](char c) { return is_among("-/., '", c); });
  for (const std::string_view word : {"de "sv, "年"sv, "月"sv, "년"sv, "월"sv}) {
    if (text.starts_with(word)) text = trim(text.substr(word.size()));
  }
}

std::optional<DatePart> take_part(std::string_view& text) {
  const std::string_view digits = take_while(text, is_digit);
  if (digits.empty()) {
    const std::optional<int> month = month_in_any_language(take_while(text, is_word_byte));
    return month ? std::optional(DatePart{*month, 0}) : std::nullopt;
  }
  if (digits.size() > 8) return {};
  for (const std::string_view suffix : {"st"sv, "nd"sv, "rd"sv, "th"sv, "日"sv, "일"sv}) {
    if (text.starts_with(suffix)) text.remove_prefix(suffix.size());
  }
  return DatePart{number_in(digits), digits.size()};
}

// Takes a date's three fields from `text`. Also splits 20200102, and with kYearFirst, 200102.
std::optional<std::array<DatePart, 3>> take_parts(std::string_view& text, DateOrder order) {
  std::string_view rest = text;
  if (weekday_named(take_while(rest, is_letter))) text = rest;
  if (!text.empty() && !is_digit(text.front()) && text.data() == rest.data()) skip_separators(text);
  std::array<DatePart, 3> parts;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) skip_separators(text);
    const std::optional<DatePart> part = take_part(text);
    if (!part) return {};
    parts[i] = *part;
    if (i == 0 && (part->digits == 8 || (part->digits == 6 && order == DateOrder::kYearFirst))) {
      return {{{{part->value / 10000, part->digits - 4},
                {part->value / 100 % 100, 2},
                {part->value % 100, 2}}}};
    }
  }
  return parts;
}

}  // namespace

std::optional<Day> read_date(std::string_view cell, DateOrder order, int last_year) {
  if (const std::optional<Day> day = parse_iso_day(cell)) return day;
  const auto parts = take_parts(cell, order);
  if (!parts || (!cell.empty() && cell != ".0" && cell != "." && cell != "Z" && !is_time(cell)))
    return {};

  const auto [first, second, third] = *parts;
  const auto year_in = [&](DatePart part) {
    return part.digits == 2 ? full_year(part.value, last_year) : part.digits == 4 ? part.value : 0;
  };
  if (third.digits == 0 || (first.digits == 0 && second.digits == 0)) return {};
  if (first.digits == 4 ||
      (order == DateOrder::kYearFirst && first.digits == 2 && third.digits <= 2)) {
    return make_day(year_in(first), second.value, third.value);
  }
  if (order == DateOrder::kYearFirst && first.digits != 0 && second.digits != 0) return {};
  const bool day_first = second.digits == 0 || (first.digits != 0 && order == DateOrder::kDayFirst);
  return day_first ? make_day(year_in(third), second.value, first.value)
                   : make_day(year_in(third), first.value, second.value);
}

std::optional<Day> read_serial_date(std::string_view cell) {
  constexpr Day kSpreadsheetEpoch = 693593;  // 1899-12-30
  const std::string_view digits = take_while(cell, is_digit);
  if (!cell.empty() && (cell.front() != '.' || !std::ranges::all_of(cell.substr(1), is_digit)))
    return {};
  return digits.size() == 5 ? std::optional(kSpreadsheetEpoch + number_in(digits)) : std::nullopt;
}

std::optional<Day> end_of_month(int year, int month) {
  const std::optional<Day> first = make_day(year, month, 1);
  return first ? std::optional(add_span(*first, {1, -1})) : std::nullopt;
}

std::optional<Day> read_month(std::string_view cell, bool has_hundredths) {
  std::optional<DatePart> year = take_part(cell);
  if (!year) return {};
  const bool has_point = cell.starts_with('.');
  if (cell.starts_with('M')) cell.remove_prefix(1);
  skip_separators(cell);
  std::optional<DatePart> month =
      year->digits == 6 ? DatePart{year->value % 100, 2} : take_part(cell);
  if (year->digits == 6) year = {year->value / 100, 4};
  if (month && month->digits == 4) std::swap(year, month);
  constexpr int kEarliestYear = 1600;
  constexpr int kLatestYear = 2199;
  if (!month || month->digits > 2 || !(cell.empty() || cell == "月") ||
      year->value < kEarliestYear || year->value > kLatestYear)
    return {};
  return end_of_month(year->value,
                      month->value * (has_point && has_hundredths && month->digits == 1 ? 10 : 1));
}

std::optional<Clock> read_clock(std::string_view cell) {
  const size_t colon = cell.find(':');
  if (colon == std::string_view::npos || colon == 0 || !is_digit(cell[colon - 1])) return {};
  cell.remove_prefix(colon - (colon > 1 && is_digit(cell[colon - 2]) ? 2 : 1));
  const auto take_two = [&] {
    if (cell.starts_with(':')) cell.remove_prefix(1);
    size_t left = 2;
    return number_in(take_while(cell, [&](char c) { return is_digit(c) && left-- > 0; }));
  };
  int hour = take_two();
  const int minute = take_two();
  const int second = take_two();
  take_while(cell, [](char c) { return c == '.' || c == ' ' || is_digit(c); });
  const std::string word = lower(take_while(cell, is_letter));
  if (word == "am" || word == "pm") hour = hour % 12 + (word == "pm" ? 12 : 0);
  Clock clock{(hour * 60 + minute) * 60 + second, {}};
  if (word == "z" || word == "utc" || word == "gmt") clock.offset = 0;
  if (const std::string_view sign = take_while(cell, [](char c) { return is_among("+-", c); });
      !sign.empty()) {
    const int hours = take_two();
    clock.offset = (sign == "-" ? -60 : 60) * (hours * 60 + take_two());
  }
  return clock;
}

bool is_date(std::string_view cell) {
  constexpr int kAnyLeapYear = 2000;
  return read_date(cell, DateOrder::kMonthFirst, kAnyLeapYear) ||
         read_date(cell, DateOrder::kDayFirst, kAnyLeapYear);
}

}  // namespace mimsy::feed
