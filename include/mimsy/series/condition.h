// The condition, which is true, false or unknown on each day, and the operations on it.
#pragma once

#include "mimsy/series/period.h"

namespace mimsy {

struct Condition {
  Days known;
  Days holds;  // a subset of `known`

  Condition between(DayRange range) const { return {known.between(range), holds.between(range)}; }
};

// A condition as kernels give it: a bit for each known day, and unspecified bits after them.
struct MarkedDays {
  Days known;
  Bits marks;

  Condition spread() const { return {known, known.pick(marks)}; }
};

// True becomes 1 and false 0. In the other direction, any number but 0 is true.
Series as_numbers(const Condition& condition);
Condition as_condition(const Series& series);

// SQL's three-valued logic.
Condition logical_and(const Condition& a, const Condition& b);
Condition logical_or(const Condition& a, const Condition& b);
Condition logical_not(const Condition& a);

// Like logical_and(), but unknown wherever either side is.
Condition both(const Condition& a, const Condition& b);

// The next three functions count only the days on which the condition is known. Their result is
// unknown on a day unless the known days cover its whole window.

// True on every day of the window that ends today.
Condition throughout(const Condition& condition, Period window);

// True if the condition holds on every day between the offsets `from` and `to`, inclusive.
Condition throughout(const Condition& condition, Period from, Period to);

// True if the condition turns from false to true on a day after the offset `from`, up to `to`.
Condition turns_true(const MarkedDays& condition, Period from, Period to);

// The number of known days since the condition was true, or until it is. 0 on a day when it is.
Series days_since(const Condition& condition);
Series days_until(const Condition& condition);

// True from a day of `entry` up to, and never on, a day of `exit`. Known where either is known.
Condition held(const Condition& entry, const Condition& exit);

// An event more than this many days before a series' first day is outside the time that it covers.
inline constexpr int kDaysBeforeFirst = 7;

// For each event, the first of `days` after it, or if `on` is set, on or after it.
Days first_days_after(const Days& events, const Days& days, bool on);

// Keeps each event at least `gap` after the last one kept. A numeric gap is counted in `days`.
Days spaced(const Days& events, const Days& days, Period gap);

// Known on the days that both sides have.
MarkedDays compare(Comparison op, Operand a, Operand b);

}  // namespace mimsy
