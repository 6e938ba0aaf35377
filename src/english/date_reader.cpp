// Reads dates as people write them, such as "March 9, 2009" or "Q4 2016".
#include "mimsy/english/date_reader.h"
#include "mimsy/language/dates.h"
#include "mimsy/language/phrases.h"
#include "mimsy/series/calendar.h"
#include "mimsy/text.h"

namespace mimsy::english {

std::optional<int> whole_number(const Word& word, int least, int most) {
  if (word.kind != Word::Kind::kNumber || word.is_money ||
      !std::ranges::all_of(word.text, is_digit) || word.number < least || word.number > most) {
    return {};
  }
  return static_cast<int>(word.number);
}

DayRange months_from(int year, int month, int count) {
  const Day first = *make_day(year, month, 1);
  return {first, add_span(first, {count, 0}) - 1};
}

Time time_of(DayRange dates) {
  return {dates.first == dates.last ? Time::Kind::kOneDay : Time::Kind::kDates, dates};
}

std::optional<int> year_in(const Word& word) { return whole_number(word, 1800, 2200); }
std::optional<int> month_in(const Word& word) {
  return word.is_word() ? month_named(word.lower) : std::nullopt;
}

std::optional<DayRange> DateReader::date(std::optional<int> year) {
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
std::optional<DayRange> DateReader::end_of_range(std::optional<int> year) {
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
std::optional<Time> DateReader::range(const Pattern& link) {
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

std::optional<DayRange> DateReader::written() {
  if (words_.peek(1).kind == Word::Kind::kString) words_.accept("date");
  const Word& word = words_.take();
  if (word.kind != Word::Kind::kDate && word.kind != Word::Kind::kString) return {};
  const std::optional<DayRange> found = language::parse_date(word.text, today_);
  if (found || word.kind == Word::Kind::kString) return found;
  throw Error(sqlstate::kBadDate, "\"{}\" is not a date", abbreviate(word.text))
      .with_hint("Write the year first, or else the month.")
      .at(word.begin);
}

std::optional<int> DateReader::closing_year() {
  const size_t link = words_.match(",/of/in");
  const std::optional<int> year = year_in(words_.peek(link));
  if (year) words_.skip(link + 1);
  return year ? year : year_;
}

// "Q4 2016", "2016 Q4" or "the first half of 2018".
std::optional<DayRange> DateReader::part_of_year() {
  if (words_.comes("q/h", 1) && year_in(words_.peek())) year_ = year_in(words_.take());
  std::optional<int> place;
  int months = 3;
  if (words_.comes("q/h")) {
    months = words_.take().lower == "q" ? 3 : 6;
    place = whole_number(words_.take(), 1, 4);
  } else {
    const std::string& word = words_.peek().lower;
    static constexpr std::array<std::string_view, 4> kPlaces{"first", "second", "third", "fourth"};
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

std::optional<int> DateReader::day_of_month() {
  const std::optional<int> day = whole_number(words_.peek(), 1, 31);
  if (!day) return {};
  words_.skip(1);
  words_.accept("st/nd/rd/th");
  return day;
}

// "March 2009", "March 9, 2009" or "9th of March 2009".
std::optional<DayRange> DateReader::with_month() {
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
std::optional<DayRange> DateReader::years() {
  words_.accept("calendar/full? year|calendar");
  const std::optional<int> year = year_in(words_.take());
  if (!year || words_.comes("%|million/billion/share")) return {};
  const bool is_decade = words_.peek().is_joined && *year % 10 == 0 && words_.accept("s");
  return months_from(*year, 1, is_decade ? 120 : 12);
}

}  // namespace mimsy::english
