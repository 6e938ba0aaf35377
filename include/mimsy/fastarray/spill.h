// A temporary file of words, for changes too large for memory.
#pragma once

#include <span>
#include <vector>

#include "mimsy/postgres/compat.h"

namespace mimsy::fastarray {

// Must be destroyed before the transaction releases its resources.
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
  File file_ = -1;
  off_t size_ = 0;
};

}  // namespace mimsy::fastarray
