// The aggregates that queries can name.
#pragma once

#include "mimsy/language/syntax.h"

namespace mimsy::language {

// The name of its row in the table of operations.
std::optional<std::string_view> find_aggregate(std::string_view word);
std::string_view require_aggregate(const Name& name);

}  // namespace mimsy::language
