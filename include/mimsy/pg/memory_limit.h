// The setting mimsy.max_memory.
#pragma once

namespace mimsy::postgres {

void define_memory_setting();

}  // namespace mimsy::postgres
