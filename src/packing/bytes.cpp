// Checks on stored bytes.
#include "mimsy/packing/bytes.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "mimsy/error.h"

namespace mimsy::packing {

void throw_corrupt(std::string_view what) {
  throw Error(sqlstate::kCorrupt, "stored data is damaged: {}", what);
}

uint64_t checksum(ByteView bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace mimsy::packing
