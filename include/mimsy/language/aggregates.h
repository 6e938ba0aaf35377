// The aggregates that queries can name.
#pragma once

#include "mimsy/language/catalog.h"

namespace mimsy::language {

// The name of its row in the table of operations.
std::optional<std::string_view> find_aggregate(std::string_view word);

// Gives a built-in aggregate that name, or a user's its function.
void resolve_aggregate(Aggregate& aggregate, const Catalog& catalog);

}  // namespace mimsy::language
