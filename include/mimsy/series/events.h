// What follows from the days on which conditions are true.
#pragma once

#include "mimsy/series/condition.h"

namespace mimsy {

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
