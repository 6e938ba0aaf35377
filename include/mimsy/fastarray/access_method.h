// The fastarray table access method. Each group of callbacks has a file of its own.
#pragma once

#include "mimsy/pg/compat.h"

namespace mimsy::fastarray {

void add_scan_callbacks(TableAmRoutine& routine);
void add_modify_callbacks(TableAmRoutine& routine);
void add_maintenance_callbacks(TableAmRoutine& routine);

bool is_fastarray(Relation relation);
// This overload takes no lock on the relation.
bool is_fastarray(Oid relation);

// These raise the "not supported" errors for indexes and ON CONFLICT, by ereport.
void raise_index_refusal();
void raise_on_conflict();

// Throws if the table is in a publication, since logical replication would not send its rows.
void refuse_if_published(Relation table);
// Throws if `table` is to replace a table of another method that is published or has a foreign key.
void refuse_conversion(Relation table);

void install_planner_hook();
void install_aggregate_hook();
void install_maintenance_hook();
void install_refusal_hooks();
void install_alteration_hooks();

}  // namespace mimsy::fastarray
