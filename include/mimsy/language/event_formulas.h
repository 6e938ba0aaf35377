// Attributes that count "since the event". Such a one is no series, since its value on a date
// differs from one event to another, so mimsy.repeat() works it out for each row.
#pragma once

#include "mimsy/language/expressions.h"

namespace mimsy::language {

// Appends the node to `formula`, in postfix order, and gives a series that has its days. Any other
// attribute is a formula of one term.
Ref plan_formula(const Node& node, ExpressionPlanner& expressions, bool repeats,
                 std::vector<Term>& formula);

}  // namespace mimsy::language
