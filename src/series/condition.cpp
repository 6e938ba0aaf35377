// Logic on conditions, and conditions over stretches of days.
#include "mimsy/series/condition.h"

#include <algorithm>
#include <utility>

#include "mimsy/series/operands.h"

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

// Whether any marked day lies from `from` to `to` of each day.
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
  return {a.known & b.known, a.holds & b.holds};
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

}  // namespace mimsy
