// The size that a fastarray table reports.
#pragma once

#include "mimsy/fastarray/store.h"

namespace mimsy::fastarray {

// ANALYZE picks among the blocks that the table claims to have. This gives the store's pages
// [begin, end) for which one such block stands.
std::pair<BlockNumber, BlockNumber> pages_of_block(const Store& store, BlockNumber block);

}  // namespace mimsy::fastarray
