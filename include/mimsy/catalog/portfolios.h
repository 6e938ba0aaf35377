// A portfolio's holdings and ledger, as the catalog and SQL have them.
#pragma once

#include "mimsy/catalog/objects.h"
#include "mimsy/market/portfolio.h"

namespace mimsy::postgres {

// The symbols are as they were given.
std::vector<Entry> entries_of(const Object& portfolio);
// Of a mimsy.holding[].
std::vector<Entry> holdings_in(Datum holdings);

// Adds lines to the ledger of the user's portfolio, even if it has the same ones.
void append_to_ledger(const std::string& portfolio, std::span<const Entry> entries);

}  // namespace mimsy::postgres
