// Writes a plan as one SQL statement over the functions on series, for mimsy.sql().
#pragma once

#include "mimsy/engine/plan.h"

namespace mimsy::language {

// The plan must make rows. The statement is a pipeline of subqueries that passes one row for each
// stock, with a column for each series that is used twice. OFFSET 0 keeps PostgreSQL from merging
// them and working a series out twice. Only the last SELECT makes rows of days, so they come out in
// order with no sort. A cross-section is a pipeline of its own, which runs first.
std::string write_sql(const engine::Plan& plan);

}  // namespace mimsy::language
