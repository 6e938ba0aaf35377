// The setting mimsy.max_memory, and the allocator that holds the library to it.
#include "mimsy/pg/spill.h"

#include <malloc.h>

#include "mimsy/memory.h"
#include "mimsy/pg/boundary.h"

namespace mimsy::postgres {

void define_memory_setting() {
  static int kilobytes = 0;
  constexpr int kLeast = 32 << 10;
  DefineCustomIntVariable(
      "mimsy.max_memory", "The most memory that Mimsy uses for a statement.",
      "Past it, work goes on in temporary files or is refused.", &kilobytes,
      static_cast<int>(memory_account.limit() >> 10), kLeast, MAX_KILOBYTES, PGC_USERSET,
      GUC_UNIT_KB, nullptr,
      [](int value, void* /*extra*/) { memory_account.set_limit(size_t{1024} * value); }, nullptr);
  // Little outlives a transaction, so a miscount cannot build up over a long session.
  RegisterXactCallback(
      [](XactEvent event, void* /*argument*/) {
        if (is_end(event)) memory_account.forget_all();
      },
      nullptr);
}

}  // namespace mimsy::postgres

// exports.map keeps these to this library, so no other extension's allocations come here. They use
// malloc() as the standard ones do, so either may free what the other has allocated.
void* operator new(size_t bytes) {
  mimsy::memory_account.check(bytes);
  void* block = std::malloc(bytes == 0 ? 1 : bytes);
  if (block == nullptr) throw std::bad_alloc();
  mimsy::memory_account.add(malloc_usable_size(block));
  return block;
}

// They are kept out of line, where the compiler does not take them for a mismatch with operator
// new.
[[gnu::noinline]] void operator delete(void* block) noexcept {
  mimsy::memory_account.remove(malloc_usable_size(block));
  std::free(block);
}

void* operator new[](size_t bytes) { return operator new(bytes); }
void operator delete(void* block, size_t /*bytes*/) noexcept { operator delete(block); }
void operator delete[](void* block) noexcept { operator delete(block); }
void operator delete[](void* block, size_t /*bytes*/) noexcept { operator delete(block); }
