// Memory that is reused from one stock to the next.
//
// A scan makes and frees the same few buffers for every stock. Handing large ones back to malloc
// makes it shrink and regrow the heap, and small ones of ever-changing sizes miss its fast paths.
// Reusing the block freed last also keeps the work in cache. Each thread has its own pool, and
// a block may be given to another pool than it was taken from.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <memory>
#include <new>
#include <utility>
#include <vector>

namespace mimsy {

class Pool {
 public:
  void* take(size_t bytes) {
    if (kIsOff) return operator new(bytes, kAlignment);
    const size_t size_class = class_of(bytes);
    Free*& list = lists_[size_class];
    if (list == nullptr) return allocate(size_t{1} << size_class);
    idle_bytes_ -= size_t{1} << size_class;
    return std::exchange(list, list->next);
  }

  void give(void* block, size_t bytes) {
    const size_t size_class = class_of(bytes);
    if (kIsOff) return operator delete(block, kAlignment);
    Free*& list = lists_[size_class];
    const size_t length = list == nullptr ? 1 : list->length + 1;
    const bool is_full =
        idle_bytes_ + (size_t{1} << size_class) > most_idle_bytes_ / (bytes > kSmall ? 8 : 7) * 7;
    if (length > kLongestList || is_full) return operator delete(start_of(block));
    idle_bytes_ += size_t{1} << size_class;
    list = new (block) Free{list, length};
  }

  // Frees the idle blocks, and any that are given later. A thread calls this before it ends.
  void close() {
    most_idle_bytes_ = 0;
    for (Free*& list : lists_) {
      while (list != nullptr) operator delete(start_of(std::exchange(list, list->next)));
    }
  }

 private:
  struct Free {
    Free* next;
    size_t length;  // of the list from here on
  };

  // The main thread frees what helpers have made, and those blocks must not crowd out its own. So
  // no size may have too many, and some room is left for small ones.
  static constexpr size_t kLongestList = 128;
  static constexpr size_t kSmall = 4096;

  // A sanitizer must see where each block ends, and when it is freed.
#ifdef MIMSY_SANITIZED
  static constexpr bool kIsOff = true;
#else
  static constexpr bool kIsOff = false;
#endif
  static constexpr std::align_val_t kAlignment{64};
  // Before glibc 2.38, memalign() cannot reuse the blocks that it gave out, and the heap grows
  // without end. So a block is aligned here, and the word before it says where its allocation
  // starts.
  static void* allocate(size_t bytes) {
    constexpr auto kLine = static_cast<size_t>(kAlignment);
    auto* start = static_cast<std::byte*>(operator new(bytes + kLine));
    void* block = start + (kLine - reinterpret_cast<uintptr_t>(start) % kLine);
    start_of(block) = start;
    return block;
  }
  static void*& start_of(void* block) { return static_cast<void**>(block)[-1]; }

  static size_t class_of(size_t bytes) { return std::bit_width((bytes - 1) | 63) % 64; }

  std::array<Free*, 64> lists_{};
  size_t idle_bytes_ = 0;
  size_t most_idle_bytes_ = size_t{8} << 20;
};

inline constinit thread_local Pool pool;

template <class T>
struct Pooled {
  using value_type = T;
  static constexpr size_t kItemBytes =
      sizeof(T);  // NOLINT(bugprone-sizeof-expression): of pointers too

  Pooled() = default;
  template <class Other>
  Pooled(const Pooled<Other>& /*other*/) {}

  T* allocate(size_t count) { return static_cast<T*>(pool.take(count * kItemBytes)); }
  void deallocate(T* block, size_t count) { pool.give(block, count * kItemBytes); }
  bool operator==(const Pooled&) const = default;
};

// A vector of these leaves new elements as they are, unless it is given a value for them.
template <class T>
struct Uninitialised : Pooled<T> {
  using Pooled<T>::Pooled;
  void construct(T* /*place*/) {}
};

template <class T>
using PooledVector = std::vector<T, Pooled<T>>;

template <class T, class... Arguments>
std::shared_ptr<T> make_pooled(Arguments&&... arguments) {
  return std::allocate_shared<T>(Pooled<T>(), std::forward<Arguments>(arguments)...);
}

// Uninitialised bytes from the pool, which copies of this share. They start on a cache line. A
// shared_ptr to an array would take two allocations.
class SharedBlock {
 public:
  SharedBlock() = default;
  explicit SharedBlock(size_t bytes)
      : header_(new (pool.take(sizeof(Header) + bytes)) Header{1, sizeof(Header) + bytes}) {}
  SharedBlock(const SharedBlock& other) : header_(other.header_) {
    if (header_ != nullptr) header_->owners.fetch_add(1, std::memory_order_relaxed);
  }
  SharedBlock(SharedBlock&& other) noexcept : header_(std::exchange(other.header_, nullptr)) {}
  SharedBlock& operator=(SharedBlock other) noexcept {
    std::swap(header_, other.header_);
    return *this;
  }
  ~SharedBlock() {
    if (header_ != nullptr) release();
  }

  template <class T>
  T* data() const {
    return reinterpret_cast<T*>(header_ + 1);
  }
  bool operator==(const SharedBlock&) const = default;

 private:
  struct alignas(64) Header {
    std::atomic<size_t> owners;
    size_t bytes;
  };

  void release();

  Header* header_ = nullptr;
};

}  // namespace mimsy
