// Rights on a table, for what does not go through the executor. None of these locks the table.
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
// Whether it has a policy that applies to the user, or is a view.
bool may_hide_rows(Oid table);
void require_privilege(Oid table, AclMode privilege);
void require_ownership(Oid table);
// For a user who may not read all of the table.
Error denial_for(Oid table);

}  // namespace mimsy::postgres
