// Rows as an aligned table, for people.
#pragma once

#include "mimsy/session/exhibits.h"
#include "mimsy/session/formats.h"

namespace mimsy::client {

// The first rows set the widths, so that the rest can stream. Numbers are rounded, and lined up on
// their points.
std::unique_ptr<RowSink> make_table_sink(Write write, bool counts_rows, TableStyle style);

void write_table(const Write& write, const Exhibit& exhibit);

}  // namespace mimsy::client
