// Which Database a call of mimsy.series() or its kin reads.
//
// The calls of one statement share one, since it keeps what it has found and fetched. No other
// statement may use that, because policies and views can depend on any setting. A statement is
// known by its executor's memory context, in which its calls keep their state.
#pragma once

#include "mimsy/executor/database.h"
#include "mimsy/pg/cursor.h"

namespace mimsy::postgres {

std::shared_ptr<const Database> database_of(FunctionCallInfo fcinfo);

// False for a call that no executor runs, as in an assignment of PL/pgSQL's. Its Database and
// snapshot end with the call.
bool is_in_statement(FunctionCallInfo fcinfo);

// For SQL that Mimsy runs on behalf of a query of its own.
void serve_calls_in(const Cursor& cursor, const Database& database);

void install_call_hooks();

}  // namespace mimsy::postgres
