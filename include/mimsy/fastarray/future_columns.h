// Columns that a load writes before the table has them.
//
// ALTER TABLE shuts readers out until the transaction ends. But a run says for itself how many
// columns it has, and readers pass over those that the table lacks. So a load stores its new
// columns at once, and alters the table last. Until it has, its transaction cannot commit.
#pragma once

#include <string>
#include <vector>

#include "mimsy/fastarray/layout.h"

namespace mimsy::fastarray {

// Declares the table's next column, which will be of type double precision. The caller must hold a
// lock that keeps out other writers.
void add_future_column(Relation table, std::string name);
std::vector<std::string> future_columns(Oid table);
// The table's layout followed by its future columns, which have no attribute number yet.
Layout layout_for_writing(Relation table);

std::vector<Oid> tables_with_future_columns();
// Records that ALTER TABLE has added the table's future columns. Throws if one is not in its place.
void settle_future_columns(Oid table);

void install_future_column_hooks();

}  // namespace mimsy::fastarray
