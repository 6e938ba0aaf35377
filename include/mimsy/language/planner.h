// Turns a query into a plan.
#pragma once

#include "mimsy/language/plan.h"
#include "mimsy/language/statement.h"

namespace mimsy::language {

enum class Purpose {
  kRows,
  // A row of series for each stock, from which the caller makes the rows.
  kSeries,
  // Likewise. Whole series are read, so that rounding does not change as a date filter moves.
  kSteadySeries,
  // Likewise, for a Summary.
  kSummary,
};

// The query must have been resolved.
Plan make_plan(const Query& query, Purpose purpose);

}  // namespace mimsy::language
