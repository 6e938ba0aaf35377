// Calendar days, and spans of the calendar.
#include "mimsy/day.h"

#include <fmt/core.h>

#include <array>

#include "mimsy/text.h"

namespace mimsy {

namespace chrono = std::chrono;

namespace {

constexpr std::array<std::string_view, 12> kMonths{"January",   "February", "March",    "April",
                                                   "May",       "June",     "July",     "August",
                                                   "September", "October",  "November", "December"};
constexpr std::array<std::string_view, 7> kWeekdays{"Monday", "Tuesday",  "Wednesday", "Thursday",
                                                    "Friday", "Saturday", "Sunday"};

std::optional<int> number_of(std::string_view word, std::span<const std::string_view> names) {
  const auto found = std::ranges::find_if(names, [&](std::string_view name) {
    return word.size() >= 3 && same_word(word, name.substr(0, word.size()));
  });
  return found == names.end() ? std::nullopt : std::optional<int>(found - names.begin() + 1);
}

}  // namespace

std::optional<Day> make_day(int year, int month, int day) {
  if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31) return {};
  const chrono::year_month_day date = chrono::year(year) / month / day;
  if (!date.ok()) return {};
  return to_day(date);
}

Day add_span(Day day, Span span) {
  int64_t result = day;
  if (span.months != 0) {
    const chrono::year_month_day date = to_date(day);
    const int64_t months =
        int64_t{static_cast<int>(date.year())} * 12 + unsigned{date.month()} - 1 + span.months;
    if (months < 0) return kFirstDay - 1;
    if (months / 12 > 10000) return kLastDay + 1;
    const chrono::year_month month =
        chrono::year(static_cast<int>(months / 12)) / static_cast<int>(months % 12 + 1);
    result = to_day(month / std::min(date.day(), (month / chrono::last).day()));
  }
  return static_cast<Day>(std::clamp<int64_t>(result + span.days, kFirstDay - 1, kLastDay + 1));
}

std::optional<int> month_named(std::string_view word) { return number_of(word, kMonths); }
std::optional<int> weekday_named(std::string_view word) { return number_of(word, kWeekdays); }

std::string_view month_name(int month) { return kMonths.at(month - 1); }
std::string_view weekday_name(int weekday) { return kWeekdays.at(weekday - 1); }

std::string format_day(Day day) {
  const chrono::year_month_day date = to_date(day);
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()), unsigned{date.month()},
                     unsigned{date.day()});
}

std::optional<Day> parse_iso_day(std::string_view text) {
  if (text.size() != 10 || text[4] != '-' || text[7] != '-') return {};
  const auto field = [&](size_t begin, size_t end) {
    int value = 0;
    for (size_t i = begin; i < end; ++i) {
      if (!is_digit(text[i])) return 0;
      value = value * 10 + (text[i] - '0');
    }
    return value;
  };
  return make_day(field(0, 4), field(5, 7), field(8, 10));
}

}  // namespace mimsy
