// The condition, which is true, false or unknown on each day, and the operations on it.
#include "mimsy/series/condition.h"

#include <algorithm>
#include <utility>

#include "mimsy/series/series.h"

namespace mimsy {
namespace {

enum class Start { kIncluded, kExcluded };

// Bit i of the result tells whether any of bits [i, i + width) is set.
Bits any_ahead(Bits marks, ptrdiff_t width) {
  if (width == 0) return Bits(marks.size());
  for (ptrdiff_t covered = 1; covered < width;) {
    const ptrdiff_t step = std::min(covered, width - covered);
    const Bits ahead = shift_bits(marks, step);
    for (size_t i = 0; i < marks.size(); ++i) marks[i] |= ahead[i];
    covered += step;
  }
  return marks;
}

Condition any_in_days(const Days& days, Bits marks, ptrdiff_t from, ptrdiff_t to, Start start) {
  const ptrdiff_t begin = std::max<ptrdiff_t>(-from, 0);
  const ptrdiff_t end = std::ssize(days) - std::max<ptrdiff_t>(to, 0);
  if (from > to || begin >= end) return {};
  if (start == Start::kExcluded) ++from;
  Days known = days.slice(begin, end);
  Days holds = known.pick(any_ahead(std::move(marks), to - from + 1), begin + from);
  return {std::move(known), std::move(holds)};
}

Condition any_in_spans(const Days& days, const Bits& marks, Period from, Period to, Start start) {
  std::vector<uint32_t> marked_before(days.size() + 1);
  for (size_t i = 0; i < days.size(); ++i) {
    marked_before[i + 1] = marked_before[i] + (test_bit(marks, i) ? 1 : 0);
  }
  const Reach firsts = reach(days, from);
  const Reach lasts = reach(days, to);
  const size_t skip = start == Start::kExcluded ? 1 : 0;
  Bits known(marks.size());
  Bits holds(marks.size());
  for (size_t i = std::max(firsts.begin, lasts.begin); i < std::min(firsts.end, lasts.end); ++i) {
    if (firsts[i] > lasts[i]) continue;
    set_bit(known, i);
    if (marked_before[lasts[i] + 1] > marked_before[firsts[i] + skip]) set_bit(holds, i);
  }
  return {days.pick(known), days.pick(holds)};
}

// For each day, whether any marked day lies between the offsets `from` and `to`.
Condition any_marked(const Days& days, Bits marks, Period from, Period to, Start start) {
  if (std::holds_alternative<int>(from) && std::holds_alternative<int>(to)) {
    return any_in_days(days, std::move(marks), std::get<int>(from), std::get<int>(to), start);
  }
  return any_in_spans(days, marks, from, to, start);
}

Condition never_false(const Condition& condition, Period from, Period to, Start start) {
  Bits fails = condition.known.mark(condition.known - condition.holds);
  return logical_not(any_marked(condition.known, std::move(fails), from, to, start));
}

}  // namespace

Series as_numbers(const Condition& condition) {
  return {condition.known,
          blend(condition.known.mark(condition.holds), 1.0, 0.0, condition.known.size()).values};
}

Condition as_condition(const Series& series) {
  return compare(Comparison::kUnequal, &series, 0.0).spread();
}

Condition logical_and(const Condition& a, const Condition& b) {
  Days holds = a.holds & b.holds;
  Days known = holds | (a.known - a.holds) | (b.known - b.holds);
  return {std::move(known), std::move(holds)};
}

Condition logical_or(const Condition& a, const Condition& b) {
  Days holds = a.holds | b.holds;
  Days known = holds | (a.known & b.known);
  return {std::move(known), std::move(holds)};
}

Condition logical_not(const Condition& a) { return {a.known, a.known - a.holds}; }

Condition both(const Condition& a, const Condition& b) {
  Days known = a.known & b.known;
  // One side is often just the days of a series, and covers the other.
  const auto covers = [&](const Condition& one, const Condition& other) {
    return one.holds.size() == one.known.size() && known.size() == other.known.size();
  };
  Days holds = covers(b, a) ? a.holds : covers(a, b) ? b.holds : a.holds & b.holds;
  return {std::move(known), std::move(holds)};
}

Condition throughout(const Condition& condition, Period window) {
  if (const auto* days = std::get_if<int>(&window)) return throughout(condition, 1 - *days, 0);
  return never_false(condition, reversed(window), 0, Start::kExcluded);
}

Condition throughout(const Condition& condition, Period from, Period to) {
  return never_false(condition, from, to, Start::kIncluded);
}

Condition turns_true(const MarkedDays& condition, Period from, Period to) {
  Bits turns = condition.marks;
  uint64_t before = 0;
  for (uint64_t& word : turns) word &= ~(word << 1 | std::exchange(before, word >> 63));
  return any_marked(condition.known, std::move(turns), from, to, Start::kExcluded);
}

Series days_since(const Condition& condition) {
  if (condition.holds.empty()) return {};
  const Days days = condition.known.between({condition.holds.first(), kLastDay});
  const Bits marks = days.mark(condition.holds);
  Values counts(days.size());
  for (size_t i = 0, last = 0; i < counts.size(); ++i) {
    last = std::max(last, i * test_bit(marks, i));
    counts[i] = static_cast<int>(i - last);
  }
  return {days, std::move(counts)};
}

Series days_until(const Condition& condition) {
  if (condition.holds.empty()) return {};
  const Days days = condition.known.between({kFirstDay, condition.holds.last()});
  const Bits marks = days.mark(condition.holds);
  Values counts(days.size());
  for (size_t i = counts.size(), count = 0; i-- > 0;) {
    count = (count + 1) * !test_bit(marks, i);
    counts[i] = static_cast<int>(count);
  }
  return {days, std::move(counts)};
}

Condition held(const Condition& entry, const Condition& exit) {
  const Days days = entry.known | exit.known;
  const Bits entries = days.mark(entry.holds);
  const Bits exits = days.mark(exit.holds);
  Bits marks(entries.size());
  uint64_t is_held = 0;
  for (size_t i = 0; i < days.size(); ++i) {
    is_held = (is_held | entries[i / 64] >> i % 64) & ~exits[i / 64] >> i % 64 & 1;
    marks[i / 64] |= is_held << i % 64;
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
