// Writes a plan as one SQL statement.
#pragma once

#include "mimsy/language/plan.h"

namespace mimsy::language {

// The statement is a pipeline of subqueries that passes one row per stock, with a column for each
// series that is used twice. OFFSET 0 keeps PostgreSQL from merging them and computing it twice.
// Only the last SELECT makes rows of days, so they come out in order with no sort. A cross-section
// is a pipeline of its own, which runs first.
std::string write_sql(const Plan& plan);

}  // namespace mimsy::language
