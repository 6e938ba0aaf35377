// What follows from the days on which conditions are true.
#include "mimsy/series/events.h"

#include <numeric>

namespace mimsy {

Series days_since(const Condition& condition) {
  if (condition.holds.empty()) return {};
  const Days days = condition.known.between({condition.holds.first(), kLastDay});
  const Bits marks = days.mark(condition.holds);
  Values counts(days.size());
  for (size_t i = 0, last = 0; i < counts.size(); ++i) {
    if (test_bit(marks, i)) last = i;
    counts[i] = static_cast<int>(i - last);
  }
  return {days, std::move(counts)};
}

Series days_until(const Condition& condition) {
  if (condition.holds.empty()) return {};
  const Days days = condition.known.between({kFirstDay, condition.holds.last()});
  const Bits marks = days.mark(condition.holds);
  Values counts(days.size());
  for (size_t i = counts.size(), next = 0; i-- > 0;) {
    if (test_bit(marks, i)) next = i;
    counts[i] = static_cast<int>(next - i);
  }
  return {days, std::move(counts)};
}

Condition held(const Condition& entry, const Condition& exit) {
  const Days days = entry.known | exit.known;
  const Bits entries = days.mark(entry.holds);
  const Bits exits = days.mark(exit.holds);
  Bits marks(entries.size());
  bool is_held = false;
  for (size_t i = 0; i < days.size(); ++i) {
    is_held = (is_held || test_bit(entries, i)) && !test_bit(exits, i);
    if (is_held) set_bit(marks, i);
  }
  return {days, days.pick(marks)};
}

Days first_days_after(const Days& events, const Days& days, bool on) {
  if (days.empty()) return {};
  std::vector<Day> earliest = events.between({days.first() - kDaysBeforeFirst, days.last()}).list();
  for (Day& day : earliest) day += on ? 0 : 1;
  return days.first_from(Days::of(earliest));
}

Days spaced(const Days& events, const Days& days, Period gap) {
  const Indexes before = days.indexes_of(events);
  std::vector<Day> kept;
  size_t next = 0;
  size_t needed = 0;  // how many of `days` must come before the next event
  Day earliest = kFirstDay;
  events.for_each([&](Day day) {
    const size_t passed = before[next++];
    if (passed < needed || day < earliest) return;
    kept.push_back(day);
    if (const int* count = std::get_if<int>(&gap)) {
      needed = passed + (days.contains(day) ? 1 : 0) + *count - 1;
    } else {
      earliest = add_span(day, std::get<Span>(gap));
    }
  });
  return Days::of(kept);
}

}  // namespace mimsy
