// A row of words that spills.
#include "mimsy/sinks/tape.h"

#include <sys/mman.h>

#include <algorithm>
#include <utility>

#include "mimsy/interrupt.h"
#include "mimsy/main_thread.h"

namespace mimsy {

void Tape::reserve(size_t count) {
  if (held_ + count > most_) flush();
  if (held_ + count > capacity_) grow(held_ + count);
}

std::span<uint64_t> Tape::extend(size_t count) {
  if (held_ + count > capacity_) reserve(count);
  held_ += count;
  return {at(size() - count), count};
}

void Tape::read(size_t first, std::span<uint64_t> words) const {
  if (first < written_) {
    require_main_thread();
    return file_->read(first, words);
  }
  std::copy_n(buffer_.get() + (first - written_), words.size(), words.data());
}

std::span<const uint64_t> Tape::view(size_t first, size_t count, Words& spare) const {
  if (first >= written_) return {buffer_.get() + (first - written_), count};
  spare.resize(count);
  read(first, spare);
  return spare;
}

void Tape::flush() {
  constexpr size_t kPart = size_t{1} << 17;
  for (size_t done = 0; done < held_; done += kPart) {
    check_interrupt();
    if (!file_) file_ = make_spill_();
    file_->write({buffer_.get() + done, std::min(kPart, held_ - done)});
  }
  written_ += std::exchange(held_, 0);
}

void Tape::release() {
  flush();
  buffer_.reset();
  capacity_ = 0;
}

void Tape::trim() {
  if (held_ == 0) return release();
  const size_t bytes = held_ * sizeof(uint64_t);
  void* smaller = std::realloc(buffer_.get(), bytes);
  if (smaller == nullptr) return;
  static_cast<void>(buffer_.release());
  memory_account.remove(buffer_.get_deleter().bytes - bytes);
  buffer_ = {static_cast<uint64_t*>(smaller), Free{bytes}};
  capacity_ = held_;
}

// Pages cost nothing until they are touched, so a large buffer takes its full size at once, and is
// not copied again. Huge pages make the touching several times cheaper.
void Tape::grow(size_t needed) {
  constexpr size_t kHugePage = size_t{2} << 20;
  const bool large = needed * sizeof(uint64_t) > kHugePage;
  const size_t capacity = std::max(needed, large ? most_ : std::min(2 * capacity_, most_));
  const size_t bytes = capacity * sizeof(uint64_t);
  memory_account.check(bytes);
  void* memory = nullptr;
  if (posix_memalign(&memory, large ? kHugePage : 64, bytes) != 0) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (large) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  std::copy_n(buffer_.get(), held_, static_cast<uint64_t*>(memory));
  memory_account.add(bytes);
  buffer_ = {static_cast<uint64_t*>(memory), Free{bytes}};
  capacity_ = capacity;
}

}  // namespace mimsy
