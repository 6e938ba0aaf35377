// Notices the stocks that a load of the latest day has left out.
#pragma once

#include "mimsy/pg/relation.h"
#include "mimsy/series/days.h"

namespace mimsy::postgres {

// Call this for each stock of a load. `stored` must include the stock's last stored day.
void note_append(Relation table, const Days& stored, const Days& loaded);

// At the end of a load, names the stocks that were up to date before it and got no new day.
void report_absentees();

}  // namespace mimsy::postgres
