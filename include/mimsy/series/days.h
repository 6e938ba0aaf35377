// A set of days.
#pragma once

#include <bit>
#include <memory>
#include <span>
#include <vector>

#include "mimsy/day.h"
#include "mimsy/series/bits.h"

namespace mimsy {

// One bit per calendar day, so that twenty years fit in 115 words and aligning two series is a
// few word operations. Copies share their words. Word k always holds days 64k to 64k + 63, and the
// end words are never 0.
class Days {
 public:
  Days() = default;
  Days(size_t first_word, Bits words);

  static Days of(std::span<const Day> days);
  static Days all_in(DayRange range);

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Day first() const {
    return static_cast<Day>(first_word_ * 64 + std::countr_zero(words_.front()));
  }
  Day last() const {
    return static_cast<Day>(end_word() * 64 - 1 - std::countl_zero(words_.back()));
  }
  bool contains(Day day) const;
  size_t count_before(Day day) const;
  Day at(size_t index) const;

  // The days whose indexes are in [begin, end).
  Days slice(size_t begin, size_t end) const;
  Days between(DayRange range) const { return between(range, {}); }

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
    for (size_t i = 0; i < words_.size(); ++i) {
      for (uint64_t word = words_[i]; word != 0; word &= word - 1) {
        visit(static_cast<Day>((first_word_ + i) * 64 + std::countr_zero(word)));
      }
    }
  }
  std::vector<Day> list() const;

  size_t first_word() const { return first_word_; }
  std::span<const uint64_t> words() const { return words_; }

 private:
  size_t end_word() const { return first_word_ + words_.size(); }
  bool shares_with(const Days& other) const { return words_.data() == other.words_.data(); }
  void adopt(size_t first_word, Bits words);
  Days between(DayRange range, std::optional<size_t> size) const;
  Bits words_in(size_t begin, size_t end) const;
  template <class Combine>
  Days combined(const Days& other, size_t begin, size_t end, Combine combine) const;

  size_t size_ = 0;
  size_t first_word_ = 0;
  std::span<const uint64_t> words_;
  std::shared_ptr<const Bits> storage_;
};

}  // namespace mimsy
