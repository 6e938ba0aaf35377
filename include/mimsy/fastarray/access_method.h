// The fastarray table access method. Each group of callbacks has a file of its own.
#pragma once

#include "mimsy/pg/compat.h"

namespace mimsy::fastarray {

void add_scan_callbacks(TableAmRoutine& routine);
void add_modify_callbacks(TableAmRoutine& routine);
void add_maintenance_callbacks(TableAmRoutine& routine);

bool is_fastarray(Relation relation);
// This needs no lock on it.
bool is_fastarray(Oid relation);

// These ereport.
void raise_index_refusal();
void raise_on_conflict();

// These throw for a table that has what fastarray cannot honour.
void refuse_if_published(Relation table);
// This one is for a new table, in case it is to take the place of such a one.
void refuse_conversion(Relation table);

void install_planner_hook();
void install_maintenance_hook();
void install_refusal_hooks();
void install_alteration_hooks();

}  // namespace mimsy::fastarray
