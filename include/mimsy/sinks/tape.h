// A row of words that grows at its end, and of which only the end need be in memory.
#pragma once

#include <cstdlib>
#include <functional>
#include <memory>
#include <span>

#include "mimsy/memory.h"
#include "mimsy/packing/spill.h"
#include "mimsy/series/bits.h"

namespace mimsy {

using MakeSpill = std::function<std::unique_ptr<packing::Spill>()>;

class Tape {
 public:
  Tape(size_t most_bytes, MakeSpill make_spill)
      : most_(most_bytes / sizeof(uint64_t)), make_spill_(std::move(make_spill)) {}

  size_t size() const { return written_ + held_; }
  // How many words memory may hold.
  size_t most() const { return most_; }
  bool spilled() const { return written_ != 0; }

  // Until `count` more words have been added, none moves or leaves memory.
  void reserve(size_t count);
  // The new words are uninitialised.
  std::span<uint64_t> extend(size_t count);
  // The word must be in memory.
  uint64_t* at(size_t place) { return buffer_.get() + (place - written_); }
  // The words must have been added under one reservation.
  void read(size_t first, std::span<uint64_t> words) const;

  // The same words, in place if they are in memory, and otherwise in `spare`.
  std::span<const uint64_t> view(size_t first, size_t count, Words& spare) const;

  // Each of these empties the memory: into the file, or by forgetting what it holds.
  void flush();
  void discard() { held_ = 0; }
  // Flushes, and gives the memory back.
  void release();
  // Gives back the memory that no word is using.
  void trim();

 private:
  struct Free {
    void operator()(uint64_t* words) const {
      memory_account.remove(bytes);
      std::free(words);
    }
    size_t bytes;
  };

  void grow(size_t needed);

  size_t most_;
  MakeSpill make_spill_;
  std::unique_ptr<packing::Spill> file_;
  size_t written_ = 0;
  std::unique_ptr<uint64_t, Free> buffer_{nullptr, Free{0}};
  size_t held_ = 0;
  size_t capacity_ = 0;
};

}  // namespace mimsy
