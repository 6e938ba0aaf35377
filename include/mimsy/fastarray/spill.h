// A temporary file of words, for changes too large for memory.
#pragma once

#include <span>
#include <vector>

#include "mimsy/postgres/compat.h"

namespace mimsy::fastarray {

// It may be destroyed at any time, but used only in the transaction that first wrote to it.
class Spill {
 public:
  struct Extent {
    off_t offset;
    size_t words;
  };

  Spill() = default;
  Spill(const Spill&) = delete;
  ~Spill();

  Extent write(std::span<const uint64_t> words);
  std::vector<uint64_t> read(Extent extent) const;

 private:
  static void close_all(XactEvent event, void* argument);
  void close();

  File file_ = -1;
  off_t size_ = 0;
};

}  // namespace mimsy::fastarray
