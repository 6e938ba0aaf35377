// Copies a piece's bytes with no pin, no lock and no call to PostgreSQL, so that any thread may.
//
// The page may change or leave its buffer at any moment, and its file may be out of date. But a run
// never changes, so a copy that has the right checksum is right.
#pragma once

#include <atomic>

#include "mimsy/fastarray/store.h"

namespace mimsy::fastarray {

// The files of a store, for a scan that shared buffers could not hold. The store must stay locked.
class StoreFiles {
 public:
  explicit StoreFiles(const Store& store);
  StoreFiles(const StoreFiles&) = delete;
  ~StoreFiles();

  // False if they could not all be read.
  bool read(BlockNumber page, packing::ByteRange bytes, void* out) const;

 private:
  std::vector<int> segments_;  // as many as could be opened
};

// Where a piece's bytes were last found. All threads may use and change one.
class Whereabouts {
 public:
  // `bytes` are those of the piece, in a pinned buffer.
  void note(const std::byte* bytes) const;
  // Only the page's buffer is known. Its line pointer will tell the rest.
  void note(Buffer buffer) const { set(static_cast<size_t>(buffer - 1) * BLCKSZ); }
  void forget() const { set(0); }
  bool is_known() const { return get() % BLCKSZ != 0; }
  void take_from(const Whereabouts& other) const { set(other.get()); }

  bool is_in_buffer(Oid file, BlockNumber page) const {
    return is_known() && holds(get(), file, page);
  }
  void prefetch(packing::ByteRange part) const;
  // Copies the piece's bytes `part` from its buffer, or else from the files, which may be null.
  bool copy(Oid file, const StoreFiles* files, ItemPointerData place, packing::ByteRange part,
            std::byte* out) const;

 private:
  static bool holds(size_t offset, Oid file, BlockNumber page);
  size_t get() const { return std::atomic_ref(offset_).load(std::memory_order_relaxed); }
  void set(size_t offset) const {
    std::atomic_ref(offset_).store(offset, std::memory_order_relaxed);
  }

  // From the start of shared buffers, so it also tells the offset within the page.
  mutable size_t offset_ = 0;
};

}  // namespace mimsy::fastarray
