// The grammar of "date is ...".
#pragma once

#include "mimsy/language/lexer.h"
#include "mimsy/language/syntax.h"

namespace mimsy::language {

struct DateCondition {
  Node::Form form;
  bool negated;
};

// Nothing, and no token taken, unless a date condition comes next.
std::optional<DateCondition> accept_date_condition(Tokens& tokens);

}  // namespace mimsy::language
