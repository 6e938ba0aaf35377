// The table that a load writes to.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "mimsy/postgres/compat.h"

namespace mimsy::postgres {

// Finds the table by a name as SQL writes it, or creates and attaches it. The user must be able to
// select from it and insert into it.
Oid find_or_create_target(std::string_view name);

std::vector<std::string> numeric_columns(Oid table);

// Adds those that it lacks, as double precision.
void add_columns(Oid table, std::span<const std::string> names);

}  // namespace mimsy::postgres
