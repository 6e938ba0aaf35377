// The table that a load writes to.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "mimsy/postgres/compat.h"

namespace mimsy::postgres {

// By a name as SQL writes it. The first gives InvalidOid if there is none; the second creates and
// attaches it.
Oid find_target(std::string_view name);
Oid find_or_create_target(std::string_view name);

// Refuses any but a fastarray table.
void require_packed(Oid table);
// Refuses unless the user may read all of the table, and has the privilege.
void require_whole(Relation table, AclMode privilege);

// Waits until no other transaction is writing a fastarray table.
void take_turn(Relation table);

// Adds those that it lacks, as double precision.
void add_columns(Oid table, std::span<const std::string> names);

}  // namespace mimsy::postgres
