// Finding and naming database objects.
#pragma once

#include <functional>
#include <string>

#include "mimsy/postgres/compat.h"

namespace mimsy::postgres {

std::string quote_name(const std::string& name);
std::string qualified_name(Oid schema, const char* name);
std::string qualified_name(Oid relation);

// `name` is as SQL would write it.
RangeVar* parse_relation_name(std::string_view name);
// Locks it against being dropped. InvalidOid if there is none.
Oid relation_named(RangeVar* name);

// Whether a new table of this name would be refused, or would have to wait for another transaction.
bool is_name_taken(Oid schema, const std::string& name);
// Makes the current role's transactions take turns at making something of this name. No other role
// can take that lock.
void lock_new_name(std::string_view name);
// Where CREATE would put `name`, except that a role called mimsy does not get Mimsy's schema.
Oid creation_schema(RangeVar* name);

}  // namespace mimsy::postgres
