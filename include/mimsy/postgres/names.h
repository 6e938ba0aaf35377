// Names of database objects, for the SQL that Mimsy runs.
#pragma once

#include <string>

#include "mimsy/postgres/compat.h"

namespace mimsy::postgres {

std::string quote_name(const std::string& name);
std::string qualified_name(Oid schema, const char* name);
std::string qualified_name(Oid relation);

// A table in the schema mimsy.
Oid catalog_table(const char* name);

// Where CREATE would put `name`, except that a role called mimsy does not get Mimsy's schema.
Oid creation_schema(RangeVar* name);

}  // namespace mimsy::postgres
