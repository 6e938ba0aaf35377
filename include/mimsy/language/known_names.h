// Tells whether a statement that has been parsed is really in the exact language, or only looks it,
// as "select close when rsi < 30" does. It is much quicker than letting the resolver fail.
#pragma once

#include "mimsy/language/catalog.h"
#include "mimsy/language/statement.h"

namespace mimsy::language {

// The position of the first name that the resolver would refuse as unknown or out of place.
std::optional<size_t> first_unknown_name(const Statement& statement, const Catalog& catalog);

}  // namespace mimsy::language
