// Dates, as queries and files write them.
#include "mimsy/language/dates.h"

#include "fuzz.h"
#include "mimsy/feed/dates.h"

namespace mimsy {
namespace {

void check(std::optional<Day> day) {
  if (day) expect(DayRange{}.contains(*day) && parse_iso_day(format_day(*day)) == day);
}

}  // namespace

void fuzz(Input& input) {
  const std::string_view text = input.rest();
  for (const Day today : {kFirstDay, *make_day(2024, 2, 29), kLastDay}) {
    const std::optional<DayRange> range = language::parse_date(text, today);
    if (!range) continue;
    expect(!range->empty());
    check(range->first);
    check(range->last);
  }
  using enum feed::DateOrder;
  for (const feed::DateOrder order : {kMonthFirst, kDayFirst, kYearFirst}) {
    const std::optional<Day> day = feed::read_date(text, order, 2030);
    check(day);
    expect(!day || order == kYearFirst || feed::is_date(text));
  }
  check(feed::read_serial_date(text));
  check(parse_iso_day(text));
}

}  // namespace mimsy
