// Finds the phrases that are legal and often not meant.
#pragma once

#include "mimsy/language/statement.h"

namespace mimsy::language {

// Each says what a phrase does, and offers the other form. The query must have been resolved.
std::vector<std::string> remarks_on(const Query& query);

}  // namespace mimsy::language
