// The commands that make a relation: "save as" a table, a new series or a live view, and "watch".
#pragma once

#include "mimsy/executor/database.h"

namespace mimsy::postgres {

void save(const language::Query& query, const language::Request& request, const Database& database);

void start_watch(const language::Watch& watch, const language::Request& request,
                 const Database& database);

// Drops the table or view, and forgets the name.
void drop_with_relation(ObjectKind kind, const Object& object);

}  // namespace mimsy::postgres
