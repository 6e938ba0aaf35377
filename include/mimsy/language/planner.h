// Turns a query into a plan, and narrows its reads to the dates that the condition allows.
#pragma once

#include "mimsy/engine/plan.h"
#include "mimsy/language/statement.h"
#include "mimsy/language/syntax.h"

namespace mimsy::language {

enum class Purpose {
  kRows,
  // Whole series are read, so that rounding does not change as a date filter moves.
  kSteadyRows,
  kSummary,
  // The attributes are followed by the close, so that the rows are all that pass the condition.
  kSheet,
};

// The query must have been resolved. Adds to `notices` what its author should know.
engine::Plan make_plan(const Query& query, Purpose purpose, std::vector<std::string>& notices);

// The attributes that are figures for periods, if no other has days of its own. The rows are then
// on the periods' last days. The query must have been resolved.
std::vector<const Node*> figures_shown(const Query& query);

// The attributes with their names and those of their columns, which need only the query's text.
std::vector<engine::Attribute> name_attributes(const Query& query);

// The condition with all but its date ranges taken to be true. Null if that leaves nothing.
NodePtr date_ranges_in(const NodePtr& condition);

// The condition can be true only on these dates.
DayRange possible_dates(const NodePtr& condition);

// Tells each read the range, or those of its figures, and a margin of days around it. This is
// advice, and cannot change an answer (see Value).
void focus_reads(engine::Plan& plan, DayRange range);

// Where few dates are asked for, most stocks fail a test on all of them, and need no later one. So
// the tests become prefilters, each of which is tried before the next is worked out.
void add_prefilters(engine::Plan& plan, DayRange range);

std::pair<Date, Date> ends_of(DayRange range);

}  // namespace mimsy::language
