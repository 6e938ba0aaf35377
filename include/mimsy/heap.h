// Tunes the C library's heap.
#pragma once

#include <malloc.h>

namespace mimsy {

// A load frees several megabytes after each part, and takes them again for the next. By default
// they would go back to the kernel each time, which takes as long as the load itself.
inline void keep_freed_memory_for_load() {
  constexpr int kBytes = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kBytes);
  mallopt(M_TRIM_THRESHOLD, kBytes);
}

}  // namespace mimsy
