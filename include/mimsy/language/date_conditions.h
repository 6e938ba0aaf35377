// The grammar of "date is ...".
#pragma once

#include "mimsy/language/lexer.h"
#include "mimsy/language/syntax.h"

namespace mimsy::language {

// Parses a date that is a string, or tokens with no space between them, as in 1990-01-02.
DayRange parse_date(Tokens& tokens);

// Null, and no token taken, unless a date condition comes next.
NodePtr accept_date_condition(Tokens& tokens);

}  // namespace mimsy::language
