// The condition, which is true, false or unknown by day, and what follows from the days on which it is true.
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

// 1 where the condition is true, 0 where it is false; and back, with any other number as true.
Series as_numbers(const Condition& condition);
Condition as_condition(const Series& series);

// SQL's three-valued logic.
Condition logical_and(const Condition& a, const Condition& b);
Condition logical_or(const Condition& a, const Condition& b);
Condition logical_not(const Condition& a);

// Like logical_and(), but unknown wherever either side is.
Condition both(const Condition& a, const Condition& b);

// The next three count the days on which the condition is known, and are unknown on a day unless
// those days cover the whole stretch around it.

// True on every day of the window that ends today.
Condition throughout(const Condition& condition, Period window);

// True on every day from `from` to `to`.
Condition throughout(const Condition& condition, Period from, Period to);

// Turns from false to true on some day after `from`, up to `to`.
Condition turns_true(const MarkedDays& condition, Period from, Period to);


// Counted in the days on which the condition is known. They are 0 where it is true.
Series days_since(const Condition& condition);
Series days_until(const Condition& condition);

// True from a day of `entry` up to, and never on, a day of `exit`. Known where either is.
Condition held(const Condition& entry, const Condition& exit);

// Events longer than this before a series belong to a time that it does not cover.
inline constexpr int kDaysBeforeFirst = 7;

// For each event, the first of `days` after it, or with `on`, on or after it.
Days first_days_after(const Days& events, const Days& days, bool on);

// Keeps each event that lies at least `gap` after the last one kept. A count is of `days`.
Days spaced(const Days& events, const Days& days, Period gap);

}  // namespace mimsy
