// What the planner knows of a scan of a fastarray table.
#pragma once

#include "mimsy/fastarray/key_conditions.h"

namespace mimsy::fastarray {

struct PlannedTable {
  PlannerInfo* planner;
  RelOptInfo* relation;
  KeyColumns key;
  Var* symbol;
  Var* date;
};

// Nothing unless the relation is a fastarray table that is scanned in the ordinary way: with no
// children, sample or cursor. This may ereport.
std::optional<PlannedTable> planned_table(PlannerInfo* planner, RelOptInfo* relation);

}  // namespace mimsy::fastarray
