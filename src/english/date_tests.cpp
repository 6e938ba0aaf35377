// Reads conditions on the date, such as "year = 2016" or "on Mondays".
#include "mimsy/english/date_reader.h"
#include "mimsy/english/times.h"
#include "mimsy/english/vocabulary.h"
#include "mimsy/language/phrases.h"
#include "mimsy/series/calendar.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

using enum Time::Kind;

// "2015, 2016, 2017)", if each year follows the one before.
std::optional<Time> accept_run_of_years(Words& words) {
  const std::optional<int> first = year_in(words.take());
  int count = 1;
  for (; first && words.comes(",") && year_in(words.peek(1)) == *first + count; ++count)
    words.skip(2);
  if (!first || !words.accept(")")) return {};
  return time_of(months_from(*first, 1, 12 * count));
}

// The dates that pass a test such as "date < 2016".
std::optional<Time> dates_beside(const Time& time, std::string_view sign) {
  if (time.kind != kOneDay && time.kind != kDates) return {};
  const auto [first, last] = time.dates;
  if (sign == "<") return Time{kDates, {kFirstDay, first - 1}};
  if (sign == "<=") return Time{kDates, {kFirstDay, last}};
  if (sign == ">") return Time{kDates, {last + 1, kLastDay}};
  if (sign == ">=") return Time{kDates, {first, kLastDay}};
  return {};
}

// "month = 12" or "month is December".
std::optional<std::string> read_test_of_month(Words& words) {
  if (!words.accept("month =/is|month ( date ) =|extract ( month from date ) =")) return {};
  const Word& word = words.take();
  const std::optional<int> month = month_in(word) ? month_in(word) : whole_number(word, 1, 12);
  if (!month) return {};
  return "date is in " + lower(month_name(*month));
}

// "the last day of each month" or "quarter end".
std::optional<std::string> read_edge_of_each_unit(Words& words) {
  const bool is_last = !words.comes("first/start/beginning");
  const bool has_edge = words.accept(
      "last/first/final trading? day/date/session of/in each/every?|"
      "end/start/beginning of each/every");
  const auto [unit, count] = unit_at(words);
  if (count == 0 || unit == "day") return {};
  words.skip(count);
  if (!has_edge && !words.accept("end")) return {};
  return fmt::format("date is the {} day of the {}", is_last ? "last" : "first", unit);
}

// "on Mondays", "in January" or "at month end".
std::optional<std::string> read_recurring(Words& words) {
  words.accept("date be");
  const bool has_preposition = words.accept("on/in/at/for every/each?|every/each|weekday/day =/is");
  const Word& word = words.peek();
  if (const auto weekday = weekday_named(word.stem);
      weekday && (has_preposition || word.is_plural())) {
    words.skip(1);
    return "date is on " + lower(weekday_name(*weekday));
  }
  if (const auto month = month_in(word); month && has_preposition && !words.peek(1).is_number()) {
    words.skip(1);
    return "date is in " + lower(month_name(*month));
  }
  return read_edge_of_each_unit(words);
}

}  // namespace

std::optional<Time> accept_date_test(Words& words, Day today) {
  const size_t start = words.index();
  if (!words.accept("trade? date|year ( date )|year|extract ( year from date )")) return {};
  const bool has_verb = words.accept("be");
  const Relation* relation = words.accept(relations());
  std::optional<Time> time;
  if (words.accept("before latest")) return Time{kBeforeLatest};
  if (words.last().lower != "date" && words.accept("in (")) {
    time = accept_run_of_years(words);
  } else if (words.comes("( select max ( date ) from") && words.comes(")", 8)) {
    words.skip(9);
    time = {kLatest};
  } else if (words.accept("latest|( select max ( date ) )|max ( date )|current date")) {
    time = {kLatest};
  } else if (relation != nullptr || has_verb || words.comes("between/in")) {
    time = accept_time(words, today, true);
  }
  if (time && relation != nullptr && relation->sign != "=")
    time = dates_beside(*time, relation->sign);
  if (!time) words.go_back_to(start);
  if (!time && words.comes("year") && year_in(words.peek(1)))
    return accept_time(words, today, true);
  return time;
}

std::optional<std::string> accept_recurring(Words& words) {
  if (auto month = words.attempt([&] { return read_test_of_month(words); })) return month;
  return words.attempt([&] { return read_recurring(words); });
}

}  // namespace mimsy::english
