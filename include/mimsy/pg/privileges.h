// Checks of rights on a table, for access that bypasses the executor. None of them locks the table.
#pragma once

#include "mimsy/error.h"
#include "mimsy/pg/compat.h"

namespace mimsy::postgres {

// InvalidOid if the table has been dropped.
Oid owner_of(Oid table);
bool may_read(Oid table, AttrNumber column);
// False if the table has been dropped.
bool may_read_any_column(Oid table, Oid role = GetUserId());
bool has_row_security(Oid table);
// Whether the table has a row security policy that applies to the user, or is a view.
bool may_hide_rows(Oid table);
void require_privilege(Oid table, AclMode privilege);
void require_ownership(Oid table);
// The error for a user who may not read all of the table. Its hint gives the GRANT that is needed.
Error denial_for(Oid table);

}  // namespace mimsy::postgres
