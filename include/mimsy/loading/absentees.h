// Notices the stocks that a load of the latest day has left out.
#pragma once

#include "mimsy/pg/relation.h"
#include "mimsy/series/days.h"

namespace mimsy::postgres {

// For each stock of a load, with the last of its stored days and those that are loaded.
void note_append(Relation table, const Days& stored, const Days& loaded);

// At the end of the load.
void report_absentees();

}  // namespace mimsy::postgres
