// The limit on a statement's memory.
//
// In the server every C++ allocation is counted here, and one that would pass the limit is refused.
// Whatever can spill to a temporary file takes a share of what is left, and so never meets it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <new>

namespace mimsy {

struct OverMemoryLimit : std::bad_alloc {};

class MemoryAccount {
 public:
  size_t limit() const { return limit_; }
  void set_limit(size_t bytes) { limit_ = bytes; }
  size_t left() const { return limit_ - std::min(used_, limit_); }
  bool is_half_used() const { return used_ > limit_ / 2; }

  // A destructor may need a little while an exception unwinds, and must not throw.
  void check(size_t bytes) const {
    if (bytes > left() && is_counting_ && std::uncaught_exceptions() == 0) throw OverMemoryLimit();
  }
  void add(size_t bytes) { used_ += is_counting_ ? bytes : 0; }
  // A block that another library allocated, or that was not counted, may be freed here.
  void remove(size_t bytes) { used_ -= is_counting_ ? std::min(bytes, used_) : 0; }
  void forget_all() { used_ = 0; }

 private:
  friend class UncountedMemory;

  size_t limit_ = size_t{256} << 20;
  size_t used_ = 0;
  bool is_counting_ = true;
};

// There is no lock: Mimsy has no threads.
inline constinit MemoryAccount memory_account;

// While it lasts, memory is neither counted nor refused. This is for writing and loading, which
// keep to maintenance_work_mem, and must be able to restore whatever was once stored.
class UncountedMemory {
 public:
  UncountedMemory() { memory_account.is_counting_ = false; }
  UncountedMemory(const UncountedMemory&) = delete;
  ~UncountedMemory() { memory_account.is_counting_ = was_counting_; }

 private:
  bool was_counting_ = memory_account.is_counting_;
};

}  // namespace mimsy
