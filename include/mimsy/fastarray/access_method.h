// The fastarray table access method. Each group of callbacks has a file of its own.
#pragma once

#include "mimsy/postgres/compat.h"

namespace mimsy::fastarray {

void add_scan_callbacks(TableAmRoutine& routine);
void add_modify_callbacks(TableAmRoutine& routine);
void add_maintenance_callbacks(TableAmRoutine& routine);

bool is_fastarray(Relation relation);

void install_shape_hook();

}  // namespace mimsy::fastarray
