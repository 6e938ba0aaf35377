// The limit on a statement's memory, and the tuning of the C library's heap.
//
// In the server every C++ allocation is counted here, and one that would pass the limit is refused.
// Whatever can spill to a temporary file takes a part of what is left, and so never meets the
// limit.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <exception>
#include <new>
#include <utility>

#include <malloc.h>

namespace mimsy {

struct OverMemoryLimit : std::bad_alloc {};

// One thread's part of the account.
struct ThreadMemory {
  int64_t bytes = 0;  // that it has allocated, less those that it has freed
  int64_t most_bytes = INT64_MAX;
  // Threads would slow each other down if each change went to the common total at once.
  int64_t unreported = 0;
  bool is_counted = true;
};

inline constinit thread_local ThreadMemory thread_memory;

class MemoryAccount {
 public:
  size_t limit() const { return limit_; }
  void set_limit(size_t bytes) { limit_ = bytes; }

  size_t left() const { return limit() - std::min(used(), limit()); }
  bool is_half_used() const { return used() > limit() / 2; }

  // A destructor may need a little while an exception unwinds, and must not throw.
  void check(size_t bytes) const {
    const ThreadMemory& own = thread_memory;
    const bool is_over = bytes > left() || own.bytes + static_cast<int64_t>(bytes) > own.most_bytes;
    if (is_over && own.is_counted && std::uncaught_exceptions() == 0) throw OverMemoryLimit();
  }
  void add(size_t bytes) { change(static_cast<int64_t>(bytes)); }
  void remove(size_t bytes) { change(-static_cast<int64_t>(bytes)); }
  void forget_all() { used_ = thread_memory.unreported = 0; }

 private:
  size_t used() const { return std::max<int64_t>(used_ + thread_memory.unreported, 0); }

  void change(int64_t bytes) {
    constexpr int64_t kMostUnreported = 64 << 10;
    ThreadMemory& own = thread_memory;
    if (!own.is_counted) return;
    own.bytes += bytes;
    own.unreported += bytes;
    if (std::abs(own.unreported) < kMostUnreported) return;
    // A block that another library allocated, or that was not counted, may be freed here.
    if ((used_ += std::exchange(own.unreported, 0)) < 0) used_ = 0;
  }

  std::atomic<size_t> limit_ = size_t{256} << 20;
  std::atomic<int64_t> used_ = 0;
};

inline constinit MemoryAccount memory_account;

// While it lasts, memory is neither counted nor refused. This is for writing and loading, which
// keep to maintenance_work_mem, and must be able to restore whatever was once stored.
class UncountedMemory {
 public:
  UncountedMemory() = default;
  UncountedMemory(const UncountedMemory&) = delete;
  ~UncountedMemory() { thread_memory.is_counted = was_counted_; }

 private:
  bool was_counted_ = std::exchange(thread_memory.is_counted, false);
};

// A load frees several megabytes after each part, and takes them again for the next. By default
// they would go back to the kernel each time, which takes as long as the load itself.
inline void keep_freed_memory_for_load() {
  constexpr int kBytes = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kBytes);
  mallopt(M_TRIM_THRESHOLD, kBytes);
}

}  // namespace mimsy
