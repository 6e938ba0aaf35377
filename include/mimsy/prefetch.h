// Asks for memory ahead of its use, so that several waits for it overlap.
#pragma once

#include <cstddef>
#include <cstdint>

namespace mimsy {

// The items need not exist.
template <class Item>
void prefetch_items(const Item* first, size_t count) {
  constexpr size_t kLine = 64;
  const auto* bytes = reinterpret_cast<const char*>(first);
  const size_t skipped = reinterpret_cast<uintptr_t>(first) % kLine;
  for (size_t at = 0; at < skipped + count * sizeof(Item); at += kLine)
    __builtin_prefetch(bytes - skipped + at);
}

}  // namespace mimsy
