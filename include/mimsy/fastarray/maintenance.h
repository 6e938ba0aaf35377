// The size that a fastarray table reports.
#pragma once

#include "mimsy/fastarray/store.h"

namespace mimsy::fastarray {

// ANALYZE picks among the blocks that the table claims to have. These are the store's pages
// [begin, end) for which one of them stands.
std::pair<BlockNumber, BlockNumber> pages_of_block(const Store& store, BlockNumber block);

}  // namespace mimsy::fastarray
