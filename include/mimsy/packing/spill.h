// A temporary file of words, for rows that do not fit in memory.
#pragma once

#include <cstdint>
#include <span>

namespace mimsy::packing {

class Spill {
 public:
  virtual ~Spill() = default;

  // Appends the words to the file.
  virtual void write(std::span<const uint64_t> words) = 0;
  // Fills `words` from the file, starting at the offset `first`, which is counted in words.
  virtual void read(size_t first, std::span<uint64_t> words) const = 0;
};

}  // namespace mimsy::packing
