// Dates as people write them.
#include "mimsy/language/dates.h"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "mimsy/series/calendar.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

using Words = std::span<const std::string>;

constexpr size_t kLongestDate = 200;

// The word's position among the choices, counting from 1.
std::optional<int> place_among(std::string_view word,
                               std::initializer_list<std::string_view> choices) {
  const auto* found = std::ranges::find(choices, word);
  return found == choices.end() ? std::nullopt : std::optional<int>(found - choices.begin() + 1);
}

std::optional<int> digits_value(std::string_view word) {
  if (word.empty() || word.size() > 8 || !std::ranges::all_of(word, is_digit)) return {};
  return static_cast<int>(*parse_double(word));
}

std::optional<int> cardinal(std::string_view word) {
  if (word == "a" || word == "an") return 1;
  if (const auto tens =
          place_among(word, {"thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"})) {
    return 20 + 10 * *tens;
  }
  const auto named = place_among(
      word, {"one",     "two",     "three",     "four",     "five",     "six",      "seven",
             "eight",   "nine",    "ten",       "eleven",   "twelve",   "thirteen", "fourteen",
             "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"});
  return named ? named : digits_value(word);
}

std::optional<int> ordinal(std::string_view word) {
  if (word.size() > 2 && is_digit(word[0]) &&
      is_in_list(word.substr(word.size() - 2), "st nd rd th")) {
    return digits_value(word.substr(0, word.size() - 2));
  }
  return place_among(word, {"first", "second", "third", "fourth", "fifth", "sixth", "seventh",
                            "eighth", "ninth", "tenth"});
}

std::optional<Span> unit(std::string_view word, int count) {
  if (word.ends_with('s')) word.remove_suffix(1);
  if (word == "day" || word == "week") return Span{0, count * (word == "day" ? 1 : 7)};
  if (word == "month" || word == "quarter" || word == "year") {
    return Span{count * (word == "month" ? 1 : word == "quarter" ? 3 : 12), 0};
  }
  return {};
}

bool is_time(std::string_view word) {
  if (is_in_list(word, "am pm noon midnight z utc gmt")) return true;
  const bool clock =
      word.find(':') != std::string_view::npos || word.ends_with("am") || word.ends_with("pm");
  const bool zone = word.size() > 1 && (word[0] == '+' || word[0] == '-') && is_digit(word[1]);
  return (zone || (clock && is_digit(word[0]))) &&
         word.find_first_not_of("0123456789:.+-apmz") == std::string_view::npos;
}

// Splits a date into lower-case words, dropping times of day and fillers such as "the".
std::vector<std::string> words_of(std::string_view text) {
  std::string plain = lower(text);
  if (plain.size() > 10 && plain[10] == 't' && parse_iso_day(plain.substr(0, 10))) plain[10] = ' ';
  const std::vector<std::string_view> all = split(plain, " \t\r\n,");
  std::vector<std::string> words;
  bool any_time = false;
  for (size_t i = 0; i < all.size(); ++i) {
    const std::string_view next = i + 1 < all.size() ? all[i + 1] : "";
    const bool hour =
        digits_value(all[i]) && (next == "am" || next == "pm" || (i > 0 && all[i - 1] == "at"));
    // EST, CEST and the like.
    const bool zone = i > 0 && is_time(all[i - 1]) && all[i].size() <= 4 && all[i].ends_with('t') &&
                      !month_named(all[i]) && !weekday_named(all[i]) &&
                      !is_in_list(all[i], "next last") && !is_digit(all[i][0]);
    if (hour || zone || is_time(all[i]) ||
        is_in_list(all[i], "morning afternoon evening tonight")) {
      any_time = true;
    } else if (!is_in_list(all[i], "at the of on this")) {
      words.emplace_back(all[i]);
    }
  }
  if (words.empty() && any_time) words.emplace_back("today");
  return words;
}

// The day, week, month, quarter or year in which `day` falls.
DayRange whole_period(Day day, Span length) {
  const Day first = start_of_period(day, length);
  return {first, add_span(first, length) - 1};
}

// The parts of a date that the text gives.
class Fields {
 public:
  explicit Fields(Day today) : today_(today) {}

  bool add(std::string_view word) {
    const std::vector<std::string_view> parts = split(word, "-/.");
    if (parts.size() < 2 ||
        !std::ranges::all_of(parts, [](auto part) { return digits_value(part).has_value(); })) {
      return !parts.empty() &&
             std::ranges::all_of(parts, [&](auto part) { return add_part(part); });
    }
    // All numbers: the year comes first or last, and the month before the day.
    std::span rest(parts);
    const bool year_first = rest.front().size() == 4;
    if (year_first || rest.size() == 3 || rest.back().size() == 4) {
      if (!set_year(year_first ? rest.front() : rest.back())) return false;
      rest = year_first ? rest.subspan(1) : rest.first(rest.size() - 1);
    }
    return rest.size() <= 2 && set(month_, digits_value(rest[0])) &&
           (rest.size() == 1 || set(day_, digits_value(rest[1])));
  }

  std::optional<DayRange> resolve() const {
    // 29 February falls on each weekday within 40 years.
    constexpr Day kLongestSearch = 15'000;
    const std::optional<Day> end_of_year = make_day(year_.value_or(0), 12, 31);
    if (year_ && !end_of_year) return {};
    std::optional<Day> day =
        latest_match(std::min(today_, end_of_year.value_or(today_)), kLongestSearch);
    if (!day && year_) day = latest_match(*end_of_year, 366);
    if (!day) return {};
    if (day_ || weekday_) return DayRange{*day, *day};
    return whole_period(*day, {month_ ? 1 : 12, 0});
  }

 private:
  static bool set(std::optional<int>& field, std::optional<int> value) {
    return value && !std::exchange(field, value);
  }

  bool set_year(std::string_view digits) {
    const int value = *digits_value(digits);
    if (digits.size() == 2) return set(year_, full_year(value, year_of(today_) + 1));
    return digits.size() == 4 && set(year_, value);
  }

  bool add_part(std::string_view part) {
    if (part == "christmas") return set(month_, 12) && set(day_, 25);
    if (const auto month = month_named(part)) return set(month_, month);
    if (const auto weekday = weekday_named(part)) return set(weekday_, weekday);
    if (const auto day = ordinal(part)) return set(day_, day);
    const std::optional<int> number = digits_value(part);
    if (!number) return false;
    if (part.size() == 8) {
      return set(year_, *number / 10000) && set(month_, *number / 100 % 100) &&
             set(day_, *number % 100);
    }
    return part.size() <= 2 && *number <= 31 && !day_ ? set(day_, number) : set_year(part);
  }

  std::optional<Day> latest_match(Day last, Day count) const {
    for (Day day = last; day > last - count && day >= kFirstDay; --day) {
      const int year = year_of(day);
      if (year < year_.value_or(year)) break;
      const int day_of_month = static_cast<int>(unsigned{to_date(day).day()});
      if (year == year_.value_or(year) && month_of(day) == month_.value_or(month_of(day)) &&
          day_of_month == day_.value_or(day_of_month) &&
          weekday_of(day) == weekday_.value_or(weekday_of(day))) {
        return day;
      }
    }
    return {};
  }

  Day today_;
  std::optional<int> year_;
  std::optional<int> month_;
  std::optional<int> day_;
  std::optional<int> weekday_;
};

std::optional<DayRange> just(Day day) {
  return day < kFirstDay || day > kLastDay ? std::nullopt : std::optional(DayRange{day, day});
}

// `count` steps of a weekday or a unit from `start`, towards the past if it is negative.
std::optional<DayRange> step(Day start, int count, std::string_view word) {
  if (std::abs(count) > kLastDay) return {};
  if (const std::optional<Span> span = unit(word, count)) return just(add_span(start, *span));
  const std::optional<int> weekday = weekday_named(word);
  if (!weekday || count == 0) return {};
  const int sign = count > 0 ? 1 : -1;
  const int first = (sign * (*weekday - weekday_of(start)) + 6 + 7) % 7 + 1;
  return just(start + sign * first + 7 * (count - sign));
}

std::optional<DayRange> parse_words(Words words, Day today);

// "three days ago", "second friday after christmas", "day before yesterday".
std::optional<DayRange> parse_relative(Words words, size_t link, Day today) {
  std::optional<int> count = 1;
  if (link == 2) count = cardinal(words[0]) ? cardinal(words[0]) : ordinal(words[0]);
  const Words rest = words.subspan(link + 1);
  const bool ago = words[link] == "ago";
  const std::optional<DayRange> base = ago ? just(today) : parse_words(rest, today);
  if (link == 0 || link > 2 || !count || !base || (ago && !rest.empty())) return {};
  return ago || words[link] == "before" ? step(base->first, -*count, words[link - 1])
                                        : step(base->last, *count, words[link - 1]);
}

std::optional<DayRange> parse_words(Words words, Day today) {
  if (words.empty()) return {};
  for (size_t i = 0; i < words.size(); ++i) {
    if (is_in_list(words[i], "ago before after from")) {
      return parse_relative(words, i, today);
    }
  }
  if (words.size() == 2 && is_in_list(words[0], "next last")) {
    const std::optional<DayRange> day = step(today, words[0] == "next" ? 1 : -1, words[1]);
    const std::optional<Span> span = unit(words[1], 1);
    return day && span ? whole_period(day->first, *span) : day;
  }
  if (const auto quarter = place_among(words[0], {"q1", "q2", "q3", "q4"});
      quarter && words.size() == 2 && words[1].size() == 4) {
    const std::optional<Day> first =
        make_day(digits_value(words[1]).value_or(0), 3 * *quarter - 2, 1);
    return first ? std::optional(whole_period(*first, {3, 0})) : std::nullopt;
  }
  if (words.size() == 1) {
    if (words[0] == "now") return just(today);
    if (const auto place = place_among(words[0], {"yesterday", "today", "tomorrow"})) {
      return just(today + *place - 2);
    }
  }
  Fields fields(today);
  if (!std::ranges::all_of(words, [&](const std::string& word) { return fields.add(word); })) {
    return {};
  }
  return fields.resolve();
}

}  // namespace

std::optional<DayRange> parse_date(std::string_view text, Day today) {
  if (text.size() > kLongestDate) return {};
  return parse_words(words_of(text), today);
}

}  // namespace mimsy::language
