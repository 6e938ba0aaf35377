// "save as": a result as a table, a new series or a live view.
#pragma once

#include "mimsy/postgres/database.h"

namespace mimsy::postgres {

void save(const language::Query& query, std::string_view text, const Database& database);

// Drops the table or view, and forgets the name.
void drop_saved(const Object& saved);

}  // namespace mimsy::postgres
