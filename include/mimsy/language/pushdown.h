// Narrows reads to the dates that a query's condition allows.
#pragma once

#include "mimsy/engine/plan.h"
#include "mimsy/language/syntax.h"

namespace mimsy::language {

// The condition with all but its date ranges taken to be true. Null if that leaves nothing.
NodePtr date_ranges_in(const NodePtr& condition);

// The condition can be true only on these dates.
DayRange possible_dates(const NodePtr& condition);

// Tells each read the range and a margin of days around it. This is advice, and cannot change an
// answer (see Value).
void focus_reads(engine::Plan& plan, DayRange range);

// Where few dates are asked for, most stocks fail a test on all of them, and need no later one. So
// the tests become prefilters, each of which is tried before the next is worked out.
void add_prefilters(engine::Plan& plan, DayRange range);

std::pair<Date, Date> ends_of(DayRange range);

}  // namespace mimsy::language
