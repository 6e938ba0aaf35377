// The current user's rights on a table, for what does not go through the executor.
#pragma once

#include "mimsy/postgres/boundary.h"

namespace mimsy::postgres {

bool may_read(Relation table, AttrNumber column);
bool may_read_any_column(Relation table);
bool has_row_security(Relation table);

void require_privilege(Relation table, AclMode privilege);

// For a user who may not read all of the table.
Error denial_for(Relation table);

}  // namespace mimsy::postgres
