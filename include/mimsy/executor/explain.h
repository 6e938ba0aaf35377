// Shows an answer's plan under its node in EXPLAIN: a node for each pass, and one for each piece of
// SQL.
#pragma once

#include "mimsy/executor/answer.h"

namespace mimsy::postgres {

// Writes the node's own properties, and gives the nodes for PostgreSQL to show under it.
List* explain_answer(Answer& answer, const PlanState& node, ExplainState* out);

}  // namespace mimsy::postgres
