// Finding and naming database objects.
#pragma once

#include <functional>
#include <string>

#include "mimsy/postgres/compat.h"

namespace mimsy::postgres {

std::string quote_name(const std::string& name);
std::string qualified_name(Oid schema, const char* name);
std::string qualified_name(Oid relation);

// A table in the schema mimsy.
Oid catalog_table(const char* name);

// Reads such a table under the active snapshot, giving `visit` the first `columns` of each row.
void scan_catalog_table(const char* name, int columns,
                        const std::function<void(const Datum*)>& visit);

// `name` is as SQL would write it.
RangeVar* parse_relation_name(std::string_view name);
// Locks it against being dropped. InvalidOid if there is none.
Oid relation_named(RangeVar* name);

// Where CREATE would put `name`, except that a role called mimsy does not get Mimsy's schema.
Oid creation_schema(RangeVar* name);

}  // namespace mimsy::postgres
