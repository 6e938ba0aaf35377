// Checks on stored bytes.
#include "mimsy/packing/bytes.h"

#include <xxhash.h>
// This header makes XXH3 use the widest instructions that the CPU has. The hash is the same.
#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h>
#endif

#include "mimsy/error.h"

namespace mimsy::packing {

void throw_corrupt(std::string_view what) {
  throw Error(sqlstate::kCorrupt, "stored data is damaged: {}", what);
}

uint64_t checksum(ByteView bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace mimsy::packing
