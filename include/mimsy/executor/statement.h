// What the calls of mimsy.series() and its kin have in common within one SQL statement.
//
// They share one Database, since it keeps what it has found and fetched. No other statement may use
// that, because policies and views can depend on any setting. A statement is known by its
// executor's memory context, in which its calls keep their state.
#pragma once

#include "mimsy/executor/database.h"

namespace mimsy::postgres {

std::shared_ptr<const Database> database_of(FunctionCallInfo fcinfo);

// False for a call that no executor runs, as in an assignment of PL/pgSQL's. Its Database and
// snapshot end with the call.
bool is_in_statement(FunctionCallInfo fcinfo);

// PostgreSQL would copy a cross-section as bytes, of which it allows 1 GB. So one that an aggregate
// has made stays with its statement, and SQL has a number for it.
int64 keep_cross_section(FunctionCallInfo fcinfo, SeriesByKey series);
const SeriesByKey& find_cross_section(FunctionCallInfo fcinfo, int64 number);

void install_statement_hooks();

}  // namespace mimsy::postgres
