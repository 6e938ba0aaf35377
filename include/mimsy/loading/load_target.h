// The table that a load writes to.
#pragma once

#include <span>

#include "mimsy/executor/database.h"
#include "mimsy/fastarray/layout.h"

namespace mimsy::postgres {

// Finds a table by its name as SQL writes it, checks that the user may read all of it and has the
// privilege, and waits until no other transaction is writing it. A load that inserts creates and
// attaches the table if there is none; otherwise that gives InvalidOid. The table is to have
// `columns`.
Oid lock_target(std::string_view name, AclMode privilege,
                std::span<const std::string> columns = {});

// Refuses any but a fastarray table.
void require_fastarray(Relation table);

// The session's datasets, after the one that the table is attached to.
std::shared_ptr<const Database> database_for_load(Relation table);

struct TargetColumn {
  std::string name;
  fastarray::Column column;
};

// Those of numbers, with any that the load has yet to add.
std::vector<TargetColumn> target_columns(Relation table);
// Sees that the table gets those that it lacks, as double precision: at once if rows must go
// through the executor, and otherwise when the load ends.
void provide_columns(Oid table, std::span<const std::string> names);
// Alters the tables whose columns were put off.
void add_future_columns();

// Whether the table has triggers, constraints or defaults.
bool needs_executor(Relation table);

}  // namespace mimsy::postgres
