// When a question is about: dates and periods, as people say them.
#include "mimsy/english/times.h"
#include "mimsy/english/date_reader.h"
#include "mimsy/english/vocabulary.h"
#include "mimsy/language/phrases.h"
#include "mimsy/series/calendar.h"

namespace mimsy::english {
namespace {

using enum Time::Kind;

constexpr Pattern kSince = "since|after|on or after|starting in/on/from?";

constexpr Pattern kUntil = "before|prior to|until|till|through|up to|on or before";

// "ytd", "this month" or "quarter to date".
std::optional<Time> accept_to_date(Words& words) {
  const auto to_date = [](std::string_view unit) { return Time{kToDate, {}, {"1", unit}}; };
  if (words.accept("ytd|since start/beginning of this? year")) return to_date("year");
  if (words.accept("qtd")) return to_date("quarter");
  if (words.accept("mtd")) return to_date("month");
  const size_t before = words.match("this|current");
  const auto [unit, count] = unit_at(words, before);
  const size_t after = words.match("to date", before + count);
  if (count == 0 || unit == "day" || before + after == 0) return {};
  words.skip(before + count + after);
  return to_date(unit);
}

// "last year" is the one before this, and "the last year" runs up to the latest date.
std::optional<Time> accept_trailing(Words& words, bool has_preposition) {
  const size_t word = words.match("last/past/trailing/latest/previous/prior|most recent");
  if (word == 0) return {};
  const bool is_previous = words.comes("previous/prior");
  const bool is_calendar =
      is_previous || (words.peek().lower == "last" && words.peek().article == Word::Article::kNone);
  if (const auto [length, count] = length_at(words, word); count != 0) {
    // In "the latest 21 day ema", the length is the average's.
    const Measure* next = words.find(measures(), word + count).first;
    const bool is_window = next != nullptr && next->reach == Reach::kWindow &&
                           !words.peek(word + count - 1).is_plural();
    if (is_previous || (!has_preposition && (is_window || words.comes("trailing")))) return {};
    words.skip(word + count);
    return Time{kLast, {}, length};
  }
  if (words.comes("decade", word)) {
    words.skip(word + 1);
    return Time{kLast, {}, {"10", "year"}};
  }
  const size_t calendar = words.match("calendar/full", word);
  const auto [unit, count] = unit_at(words, word + calendar);
  if (count == 0 || unit == "day" || words.peek(word + calendar).is_plural()) return {};
  words.skip(word + calendar + count);
  return Time{is_calendar || calendar != 0 ? kPrevious : kLast, {}, {"1", unit}};
}

// A time that is told from the latest date, such as "today" or "the last 5 days".
std::optional<Time> accept_relative(Words& words, bool has_preposition) {
  if (words.comes("of/in", words.match(kNow)) && words.comes("last")) return {};
  if (words.accept(kNow)) return Time{kLatest};
  if (words.accept("yesterday")) return Time{kYesterday};
  if (std::optional<Time> time = accept_to_date(words)) return time;
  return accept_trailing(words, has_preposition);
}

// "the end of 2017", "the first trading day of 2010" or "the week ending June 29, 2018".
std::optional<Time> read_edge(Words& words, DateReader& reader) {
  const bool is_week = words.accept("week end on?");
  const bool is_end =
      is_week ||
      words.accept(
          "end/close of|year/month/quarter end of?|last/final trading? day/session/date of/in");
  if (!is_end && !words.accept("start/beginning of|first trading? day/session/date of/in"))
    return {};
  const std::optional<DayRange> dates = reader.date();
  if (!dates) return {};
  if (is_week) return Time{kDates, {dates->last - 6, dates->last}};
  if (dates->first == dates->last) return time_of(*dates);
  return Time{is_end ? kEndOf : kStartOf, *dates};
}

// "ever", "at the latest close" or "on the year".
std::optional<Time> accept_fixed_phrase(Words& words) {
  if (words.accept("ever|of all time|in/over/across all/entire/whole/full? history|over all "
                   "days/time/data|on record|"
                   "since inception/ipo/listing|since first day of? trading?|since it listed")) {
    return Time{kDates};
  }
  if (words.accept("at/on today/latest/last/current close|as of today/latest/last/current "
                   "close|at/of most recent close"))
    return Time{kLatest};
  if (words.comes("on/for year/quarter/month/week") &&
      words.peek(1).article == Word::Article::kThe && !words.comes("of/end/to", 2) &&
      words.peek(2).kind != Word::Kind::kNumber) {
    const std::string_view unit = unit_at(words, 1).first;
    words.skip(2);
    return Time{kToDate, {}, {"1", unit}};
  }
  return {};
}

// "since March 2009" or "after 2016".
std::optional<Time> read_since(Words& words, DateReader& reader) {
  const bool is_after = words.comes("after");
  words.accept(kSince);
  const std::optional<DayRange> date = reader.end_of_range();
  if (!date) return {};
  if (is_after) return Time{kDates, {date->last + 1, kLastDay}};
  return Time{kDates, {date->first, kLastDay}, {}, date->first == date->last};
}

// "before 2010" or "through June 2017".
std::optional<Time> read_until(Words& words, DateReader& reader) {
  const bool is_before = words.comes("before|prior to");
  words.accept(kUntil);
  const std::optional<DayRange> date = reader.end_of_range();
  if (!date) return {};
  return Time{kDates, {kFirstDay, is_before ? date->first - 1 : date->last}};
}

// What the word before a date says about it.
struct Preposition {
  bool is_as_of;
  bool is_from;
  bool allows_bare_year;
};

// "2017", "March 2009 onward" or "2016 or 2017".
std::optional<Time> read_one_date(Words& words, DateReader& reader, Preposition preposition) {
  const bool could_be_number = year_in(words.peek()) && !words.comes("q/h", 1);
  const std::optional<DayRange> dates = reader.date();
  if (!dates) return {};
  const bool is_onward = words.accept("onward|and/or later/after");
  if (!is_onward && preposition.is_from) words.accept("on/forward");
  if (is_onward || preposition.is_from)
    return Time{kDates, {dates->first, kLastDay}, {}, dates->first == dates->last};
  if (could_be_number && !preposition.allows_bare_year) return {};
  if (words.comes("or") && year_in(words.peek(1)) == year_of(dates->last) + 1 &&
      *dates == months_from(year_of(dates->first), 1, 12)) {
    words.skip(2);
    return time_of(months_from(year_of(dates->first), 1, 24));
  }
  if (preposition.is_as_of) return Time{kEndOf, {dates->last - kFinalDays + 1, dates->last}};
  return time_of(*dates);
}

// Any time, with its preposition. It may take words even if it finds none.
std::optional<Time> read_time(Words& words, Day today, bool may_be_bare) {
  DateReader reader(words, today);
  if (std::optional<Time> time = accept_fixed_phrase(words)) return time;
  words.accept("so far");
  if (std::optional<Time> time = accept_relative(words, false)) return time;
  if (words.accept("between")) return reader.range("and");
  if (words.comes(kSince)) return read_since(words, reader);
  if (words.comes(kUntil)) return read_until(words, reader);
  const bool is_as_of = words.comes("as of/at");
  const bool is_from = words.comes("from");
  const bool has_preposition = words.accept(
      "in/on/for/during/over/within/of/at/from/throughout|as of/at|at/of close on|"
      "in/for/over/during period/month of/from?|in/for/over/during all of|for dates?");
  const bool allows_bare_year = has_preposition || may_be_bare;
  const size_t start = words.index();
  if (std::optional<Time> time = accept_relative(words, has_preposition))
    return is_from ? std::nullopt : time;
  if (std::optional<Time> time = reader.range("to/through/thru/until/till/-");
      time && allows_bare_year)
    return time;
  words.go_back_to(start);
  if (std::optional<Time> time = words.attempt([&] { return read_edge(words, reader); }))
    return time;
  return read_one_date(words, reader, {is_as_of, is_from, allows_bare_year});
}

}  // namespace

std::string Time::as_period() const {
  switch (kind) {
    case kLatest:
    case kYesterday: return "today";
    case kLast:
      return fmt::format("over the last {} {}{}", length.count, length.unit,
                         length.count == "1" ? "" : "s");
    case kToDate: return fmt::format("{} to date", length.unit);
    case kPrevious: return fmt::format("in the previous {}", length.unit);
    case kBeforeLatest: return "before latest";
    default: break;
  }
  if (dates == DayRange{}) return "over all days";
  if (dates.first == dates.last) return "on " + format_day(dates.first);
  if (dates.last == kLastDay) return "since " + format_day(dates.first);
  if (dates.first == kFirstDay) return "before " + format_day(dates.last + 1);
  if (dates == months_from(year_of(dates.first), 1, 12))
    return "in " + format_day(dates.first).substr(0, 4);
  return fmt::format("from {} to {}", format_day(dates.first), format_day(dates.last));
}

std::string Time::as_condition() const {
  const std::string period = as_period();
  if (period == "today") return "date is latest";
  if (period == "over all days") return "";
  if (period.starts_with("since")) return "date >= " + format_day(dates.first);
  return "date is " + (kind == kLast ? "in" + period.substr(period.find(' ')) : period);
}

std::optional<Time> accept_time(Words& words, Day today, bool may_be_bare) {
  std::optional<Time> time = words.attempt([&] { return read_time(words, today, may_be_bare); });
  if (time && time->is_period()) words.accept("so far|only|to date");
  return time;
}

}  // namespace mimsy::english
