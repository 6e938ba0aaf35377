// The table that a load writes to.
#pragma once

#include <span>

#include "mimsy/executor/database.h"
#include "mimsy/fastarray/layout.h"

namespace mimsy::postgres {

// Finds a table by its SQL name, checks that the user may read all of it and has `privilege`, and
// takes its writer lock. If there is no such table, ACL_INSERT creates and attaches it, and other
// privileges give InvalidOid. `columns` are those that the load will write: if any is missing, the
// user must own the table, and a stronger lock is taken.
Oid lock_target(std::string_view name, AclMode privilege,
                std::span<const std::string> columns = {});

// Throws unless the relation is a plain fastarray table.
void require_fastarray(Relation table);

// A Database that searches the table's own dataset first, and then the session's datasets.
std::shared_ptr<const Database> database_for_load(Relation table);

struct TargetColumn {
  std::string name;
  fastarray::Column column;
};

// The table's numeric columns, including any that the load has yet to add.
std::vector<TargetColumn> target_columns(Relation table);
// Adds any of the named columns that the table lacks, as double precision: at once if rows must go
// through the executor, and otherwise when the load ends.
void provide_columns(Oid table, std::span<const std::string> names);
// Runs the ALTER TABLE for the columns that provide_columns() has deferred.
void add_future_columns();

// Whether the table has triggers, constraints or defaults.
bool needs_executor(Relation table);

}  // namespace mimsy::postgres
