// The fastarray table access method. Each group of callbacks has a file of its own.
#pragma once

#include "mimsy/postgres/compat.h"

namespace mimsy::fastarray {

void add_scan_callbacks(TableAmRoutine& routine);
void add_modify_callbacks(TableAmRoutine& routine);
void add_maintenance_callbacks(TableAmRoutine& routine);

bool is_fastarray(Relation relation);

// These throw for a table that has what fastarray cannot honour.
void refuse_if_published(Relation table);
void refuse_foreign_keys(Relation table);

void install_maintenance_hook();
void install_refusal_hooks();

}  // namespace mimsy::fastarray
