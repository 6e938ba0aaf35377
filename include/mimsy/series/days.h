// A set of days.
#pragma once

#include <bit>
#include <optional>
#include <span>
#include <vector>

#include "mimsy/day.h"
#include "mimsy/prefetch.h"
#include "mimsy/series/bits.h"

namespace mimsy {

// One bit per calendar day, so that twenty years fit in 115 words and aligning two series is a
// few word operations. Word k always holds days 64k to 64k + 63.
//
// A set is an unbroken stretch of the days in some shared words. Most of a stock's series are
// stretches of the days that it was read with, and those are aligned without looking at a word.
class Days {
 public:
  Days() = default;
  Days(size_t first_word, std::span<const uint64_t> words);

  static Days of(std::span<const Day> days);
  static Days all_in(DayRange range);

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Day first() const { return range_.first; }
  Day last() const { return range_.last; }
  DayRange range() const { return range_; }
  bool contains(Day day) const;
  size_t count_before(Day day) const;
  Day at(size_t index) const;

  // The days whose indexes are in [begin, end).
  Days slice(size_t begin, size_t end) const;
  Days between(DayRange range) const;
  // The index of a subset's first day, if no day of this set is missing from its midst.
  std::optional<size_t> start_of(const Days& subset) const;

  // A bit for each day of this set, which is 1 if `other` has that day too.
  Bits mark(const Days& other) const;
  // For each day of `other`, how many days of this set precede it: its index, if the set has it.
  Indexes indexes_of(const Days& other) const;
  // For each day of `other`, the first day of this set that is on or after it.
  Days first_from(const Days& other) const;
  // The days whose indexes, plus `skip`, are set in `marks`.
  Days pick(std::span<const uint64_t> marks, size_t skip = 0) const;

  Days operator&(const Days& other) const;
  Days operator|(const Days& other) const;
  Days operator-(const Days& other) const;
  bool operator==(const Days& other) const;

  template <class Visit>
  void for_each(Visit visit) const {
    if (empty()) return;
    const uint64_t* next = shared(first_word());
    auto start = static_cast<Day>(first_word() * 64);
    uint64_t bits = word(first_word());
    for (size_t left = size_; left != 0; --left, bits &= bits - 1) {
      for (; bits == 0; start += 64) bits = *++next;
      visit(start + std::countr_zero(bits));
    }
  }
  std::vector<Day> list() const;

  // Starts bringing in what a slice of the last days will look at.
  void prefetch() const {
    if (empty()) return;
    prefetch_items(storage_.data<uint64_t>() - 1, 2);
    const size_t count = std::min<size_t>(word_count(), 8);
    prefetch_items(shared(end_word() - count), count);
  }

  // The words from the one with the first day to the one with the last.
  size_t first_word() const { return empty() ? 0 : range_.first / 64; }
  size_t word_count() const { return end_word() - first_word(); }
  Words words() const { return words_in(first_word(), end_word()); }

 private:
  size_t end_word() const { return empty() ? 0 : range_.last / 64 + 1; }
  // The shared words from word `i` on, which may also hold days outside this set.
  const uint64_t* shared(size_t i) const { return storage_.data<uint64_t>() + (i - origin_); }
  uint64_t word(size_t i) const {
    const uint64_t from = i == first_word() ? ~uint64_t{0} << range_.first % 64 : ~uint64_t{0};
    return *shared(i) &
           (i + 1 == end_word() ? from & ~uint64_t{0} >> (63 - range_.last % 64) : from);
  }
  void copy_words(size_t begin, size_t end, uint64_t* out) const;
  Words words_in(size_t begin, size_t end) const;
  template <class Fill>
  static Days made(size_t begin, size_t end, Fill fill);
  Days stretch(DayRange range, size_t skipped, size_t size) const;
  template <class Combine>
  Days combined(Combine combine, const Days& other, size_t begin, size_t end) const;

  SharedBlock storage_;
  uint32_t origin_ = 0;   // the number of the first shared word
  uint32_t skipped_ = 0;  // how many of the shared days come before this set's
  size_t size_ = 0;
  DayRange range_ = kNoDays;
};

}  // namespace mimsy
