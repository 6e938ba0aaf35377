// When a question is about: dates and periods, as people say them.
#include "mimsy/english/times.h"

#include "mimsy/english/vocabulary.h"
#include "mimsy/language/dates.h"
#include "mimsy/language/phrases.h"
#include "mimsy/series/calendar.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

using enum Time::Kind;

constexpr Pattern kNow =
    "today|right? now|currently|at present/moment|"
    "latest/current/last trading? date/day/session/bar only?|"
    "most recent trading? date/day/session/bar";
constexpr Pattern kSince = "since|after|on or after|starting in/on/from?";
constexpr Pattern kUntil = "before|prior to|until|till|through|up to|on or before";

struct UnitWord {
  Pattern words;
  std::string_view unit;
};

constexpr auto kUnitWords = std::to_array<UnitWord>({{"week/wk/wks", "week"},
                                                     {"month/mo/mth", "month"},
                                                     {"quarter", "quarter"},
                                                     {"year/yr/yrs", "year"}});

std::optional<int> whole_number(const Word& word, int least, int most) {
  if (word.kind != Word::Kind::kNumber || word.is_money ||
      !std::ranges::all_of(word.text, is_digit) || word.number < least || word.number > most) {
    return {};
  }
  return static_cast<int>(word.number);
}

std::optional<int> year_in(const Word& word) { return whole_number(word, 1800, 2200); }
std::optional<int> month_in(const Word& word) {
  return word.is_word() ? month_named(word.lower) : std::nullopt;
}

DayRange months_from(int year, int month, int count) {
  const Day first = *make_day(year, month, 1);
  return {first, add_span(first, {count, 0}) - 1};
}

Time time_of(DayRange dates) { return {dates.first == dates.last ? kOneDay : kDates, dates}; }

// Reads the names of days and of longer parts of the calendar. What it does not finish, it puts
// back.
class DateReader {
 public:
  DateReader(Words& words, Day today) : words_(words), today_(today) {}

  // A date that names no year takes `year`, if there is one.
  std::optional<DayRange> date(std::optional<int> year = {}) {
    const size_t start = words_.index();
    year_ = year;
    for (const auto reader : {&DateReader::written, &DateReader::part_of_year,
                              &DateReader::with_month, &DateReader::years}) {
      if (const std::optional<DayRange> found = (this->*reader)()) return found;
      words_.go_back_to(start);
    }
    return {};
  }

  // One end of a range, which may be "the end of 2012" or "today".
  std::optional<DayRange> end_of_range(std::optional<int> year = {}) {
    if (words_.accept(kNow) || words_.accept("date|present")) return DayRange{kLastDay, kLastDay};
    const size_t start = words_.index();
    const bool is_end = words_.accept("end/close of/on|year end");
    const bool is_start = !is_end && words_.accept("start/beginning of");
    const std::optional<DayRange> found = date(year);
    if (!found) words_.go_back_to(start);
    if (!found || !(is_end || is_start)) return found;
    // A moment between two days is a range with no day in it.
    const Day after = is_end ? found->last + 1 : found->first;
    return DayRange{after, after - 1};
  }

  // "A to B", where A may leave its year to B, as in "March to June 2017".
  std::optional<Time> range(const Pattern& link) {
    constexpr int kAnyLeapYear = 2000;
    const size_t start = words_.index();
    std::optional<DayRange> last;
    if (end_of_range(kAnyLeapYear) && words_.accept(link)) last = end_of_range();
    const size_t end = words_.index();
    words_.go_back_to(start);
    if (!last) return {};
    const std::optional<DayRange> first =
        end_of_range(last->last == kLastDay ? std::nullopt : std::optional(year_of(last->last)));
    if (!first) return {};
    if (first->first > last->last) language::throw_backward(words_.position());
    words_.go_back_to(end);
    words_.accept("inclusive");
    Time time = time_of({first->first, last->last});
    time.starts_on_named_day = first->first == first->last;
    return time;
  }

 private:
  std::optional<DayRange> written() {
    if (words_.peek(1).kind == Word::Kind::kString) words_.accept("date");
    const Word& word = words_.take();
    if (word.kind != Word::Kind::kDate && word.kind != Word::Kind::kString) return {};
    const std::optional<DayRange> found = language::parse_date(word.text, today_);
    if (found || word.kind == Word::Kind::kString) return found;
    throw Error(sqlstate::kBadDate, "\"{}\" is not a date", abbreviate(word.text))
        .with_hint("Write the year first, or else the month.")
        .at(word.begin);
  }

  std::optional<int> closing_year() {
    const size_t link = words_.match(",/of/in");
    const std::optional<int> year = year_in(words_.peek(link));
    if (year) words_.skip(link + 1);
    return year ? year : year_;
  }

  // "Q4 2016", "2016 Q4" or "the first half of 2018".
  std::optional<DayRange> part_of_year() {
    if (words_.comes("q/h", 1) && year_in(words_.peek())) year_ = year_in(words_.take());
    std::optional<int> place;
    int months = 3;
    if (words_.comes("q/h")) {
      months = words_.take().lower == "q" ? 3 : 6;
      place = whole_number(words_.take(), 1, 4);
    } else {
      const std::string& word = words_.peek().lower;
      static constexpr std::array<std::string_view, 4> kPlaces{"first", "second", "third",
                                                               "fourth"};
      const std::optional<size_t> named = position_in(kPlaces, word);
      place = named ? std::optional<int>(*named + 1) : whole_number(words_.peek(), 1, 4);
      const bool is_last = word == "last";
      words_.skip(1);
      const bool is_ordinal = named || is_last || words_.accept("st/nd/rd/th");
      if (words_.accept("half")) {
        months = 6;
      } else if (!words_.accept("q") && !(is_ordinal && words_.accept("quarter"))) {
        return {};
      }
      if (is_last) place = 12 / months;
    }
    const std::optional<int> year = closing_year();
    if (!place || !year || *place * months > 12) return {};
    return months_from(*year, (*place - 1) * months + 1, months);
  }

  std::optional<int> day_of_month() {
    const std::optional<int> day = whole_number(words_.peek(), 1, 31);
    if (!day) return {};
    words_.skip(1);
    words_.accept("st/nd/rd/th");
    return day;
  }

  // "March 2009", "March 9, 2009" or "9th of March 2009".
  std::optional<DayRange> with_month() {
    const size_t position = words_.position();
    std::optional<int> day = day_of_month();
    if (day) words_.accept("of");
    const std::optional<int> month = month_in(words_.take());
    if (!month) return {};
    if (!day) day = day_of_month();
    const std::optional<int> year = closing_year();
    if (!year) return {};
    if (!day) return months_from(*year, *month, 1);
    if (const std::optional<Day> found = make_day(*year, *month, *day))
      return DayRange{*found, *found};
    throw Error(sqlstate::kBadDate, "{} has no day {}", month_name(*month), *day).at(position);
  }

  // "2017" or "the 1990s".
  std::optional<DayRange> years() {
    words_.accept("calendar/full? year|calendar");
    const std::optional<int> year = year_in(words_.take());
    if (!year || words_.comes("%|million/billion/share")) return {};
    const bool is_decade = words_.peek().is_joined && *year % 10 == 0 && words_.accept("s");
    return months_from(*year, 1, is_decade ? 120 : 12);
  }

  Words& words_;
  Day today_;
  std::optional<int> year_;
};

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
    if (is_previous || (!has_preposition && words.comes("trailing"))) return {};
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

// "2015, 2016, 2017)", if each year follows the one before.
std::optional<Time> accept_run_of_years(Words& words) {
  const std::optional<int> first = year_in(words.take());
  int count = 1;
  for (; first && words.comes(",") && year_in(words.peek(1)) == *first + count; ++count)
    words.skip(2);
  if (!first || !words.accept(")")) return {};
  return time_of(months_from(*first, 1, 12 * count));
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

std::pair<std::string_view, size_t> unit_at(const Words& words, size_t ahead) {
  if (const size_t count = words.match("trading/business/market? day/session/bar/period", ahead))
    return {"day", count};
  const size_t calendar = words.match("calendar", ahead);
  const UnitWord* row = words.find(std::span<const UnitWord>(kUnitWords), ahead + calendar).first;
  if (row != nullptr) return {row->unit, calendar + 1};
  return {};
}

std::pair<Length, size_t> length_at(const Words& words, size_t ahead) {
  const Word& count = words.peek(ahead);
  if (!words.comes("single", ahead) && (count.kind != Word::Kind::kNumber || count.is_money))
    return {};
  const std::string number = count.is_number() ? count.text : "1";
  if (const auto [unit, size] = unit_at(words, ahead + 1); size != 0)
    return {{number, unit}, size + 1};
  const Word& letter = words.peek(ahead + 1);
  // "3m" is three months only before a measure, and otherwise three million.
  const bool is_months = letter.lower == "m" && words.comes(measures(), ahead + 2) &&
                         !words.comes("volume|share", ahead + 2);
  if (!letter.is_joined) return {};
  if (is_months) return {{number, "month"}, 2};
  if (letter.lower == "d") return {{number, "day"}, 2};
  if (letter.lower == "w") return {{number, "week"}, 2};
  if (letter.lower == "y") return {{number, "year"}, 2};
  return {};
}

std::optional<Time> accept_time(Words& words, Day today, bool may_be_bare) {
  std::optional<Time> time = words.attempt([&] { return read_time(words, today, may_be_bare); });
  if (time && time->is_period()) words.accept("so far|only|to date");
  return time;
}

std::optional<Time> accept_date_test(Words& words, Day today) {
  const size_t start = words.index();
  if (!words.accept("trade? date|year ( date )|year|extract ( year from date )")) return {};
  const bool has_verb = words.accept("be");
  const Relation* relation = words.accept(relations());
  std::optional<Time> time;
  if (words.accept("before latest")) return Time{kBeforeLatest};
  if (words.last().lower != "date" && words.accept("in (")) {
    time = accept_run_of_years(words);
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
