// The limit on memory, and the server's temporary files for rows that do not fit in it.
#pragma once

#include <memory>

#include "mimsy/packing/spill.h"

namespace mimsy::postgres {

// Defines mimsy.max_memory.
void define_memory_setting();

// The file may be destroyed at any time, but used only in the transaction that first wrote to it.
std::unique_ptr<packing::Spill> make_spill();

bool should_spill(size_t bytes_in_memory);

}  // namespace mimsy::postgres
