// Turns a query into a plan.
#pragma once

#include "mimsy/language/plan.h"
#include "mimsy/language/statement.h"

namespace mimsy::language {

// The query must have been resolved.
Plan make_plan(const Query& query);

}  // namespace mimsy::language
