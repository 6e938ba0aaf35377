// Names the attributes of a query, and their columns.
#pragma once

#include "mimsy/language/plan.h"
#include "mimsy/language/statement.h"

namespace mimsy::language {

// The outputs, without their values.
std::vector<Output> name_outputs(const Query& query);

}  // namespace mimsy::language
