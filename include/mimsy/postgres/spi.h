// Running SQL from C++.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "mimsy/postgres/boundary.h"

namespace mimsy::postgres {

// Reads under the snapshot of the query that is running, and hands each row to `visit` as it is
// made. What `visit` allocates with palloc lasts until the last row.
void for_each_row(const std::string& sql, const std::function<void(TupleTableSlot*)>& visit,
                  const std::function<void(TupleDesc)>& start = {});

void execute(const std::string& sql);

}  // namespace mimsy::postgres
