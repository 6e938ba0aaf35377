// Memory that is reused from one stock to the next.
#include "mimsy/series/pool.h"

namespace mimsy {

void SharedBlock::release() {
  if (header_->owners.load(std::memory_order_acquire) == 1 || --header_->owners == 0)
    pool.give(header_, header_->bytes);
}

}  // namespace mimsy
