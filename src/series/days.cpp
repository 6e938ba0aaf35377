// A set of days.
#include "mimsy/series/days.h"

#include <algorithm>

namespace mimsy {

Days::Days(size_t first_word, Bits words) {
  adopt(first_word, std::move(words));
  size_ = count_bits(words_);
}

void Days::adopt(size_t first_word, Bits words) {
  std::span<const uint64_t> used = words;
  while (!used.empty() && used.back() == 0) used = used.first(used.size() - 1);
  if (used.empty()) return;
  const auto first = std::ranges::find_if(used, [](uint64_t word) { return word != 0; });
  first_word_ = first_word + (first - used.begin());
  words_ = {first, used.end()};
  storage_ = make_pooled<Bits>(std::move(words));
}

Days Days::of(std::span<const Day> days) {
  if (days.empty()) return {};
  const auto [first, last] = std::ranges::minmax(days);
  const size_t first_word = first / 64;
  Bits words(last / 64 - first_word + 1);
  for (const Day day : days) set_bit(words, day - first_word * 64);
  return {first_word, std::move(words)};
}

Days Days::all_in(DayRange range) {
  if (range.empty()) return {};
  return Days(range.first / 64, Bits(range.last / 64 - range.first / 64 + 1, ~uint64_t{0}))
      .between(range);
}

bool Days::contains(Day day) const {
  return !empty() && day >= first() && day <= last() && test_bit(words_, day - first_word_ * 64);
}

size_t Days::count_before(Day day) const {
  if (empty() || day <= first()) return 0;
  if (day > last()) return size_;
  return count_bits_before(words_, day - first_word_ * 64);
}

Day Days::at(size_t index) const {
  if (index + 1 == size_) return last();
  return static_cast<Day>(first_word_ * 64 + select_bit(words_, index));
}

Days Days::slice(size_t begin, size_t end) const {
  if (begin >= end) return {};
  return between({at(begin), at(end - 1)}, end - begin);
}

Days Days::between(DayRange range, std::optional<size_t> size) const {
  if (empty()) return {};
  const Day from = std::max(range.first, first());
  const Day to = std::min(range.last, last());
  if (from > to) return {};
  if (from == first() && to == last()) return *this;
  Bits words = words_in(from / 64, to / 64 + 1);
  words.front() &= ~uint64_t{0} << (from & 63);
  words.back() &= ~uint64_t{0} >> (63 - (to & 63));
  Days result;
  result.adopt(from / 64, std::move(words));
  result.size_ = size ? *size : count_bits(result.words_);
  return result;
}

Bits Days::mark(const Days& other) const {
  return extract_bits(other.words_in(first_word_, end_word()), words_);
}

Indexes Days::indexes_of(const Days& other) const {
  Indexes indexes(other.size());
  rank_bits(other.words_, words_in(other.first_word_, other.end_word()),
            count_before(static_cast<Day>(other.first_word_ * 64)), indexes.data());
  return indexes;
}

// With the gaps between days as runs of ones, adding a bit in a gap carries to the day after it.
Days Days::first_from(const Days& other) const {
  if (empty() || other.empty()) return {};
  Bits words = other.words_in(first_word_, end_word());
  uint64_t carry = other.first_word_ < first_word_ ? 1 : 0;
  for (size_t i = 0; i < words.size(); ++i) {
    const uint64_t gaps = ~words_[i];
    const uint64_t sum = gaps + (words[i] & gaps);
    const uint64_t carried = sum + carry;
    carry = sum < gaps || carried < sum ? 1 : 0;
    words[i] = words_[i] & (words[i] | carried);
  }
  return {first_word_, std::move(words)};
}

Days Days::pick(std::span<const uint64_t> marks, size_t skip) const {
  return {first_word_, deposit_bits(marks, words_, skip)};
}

// A copy of words [begin, end), numbered from the calendar's start, with zeros outside this set.
Bits Days::words_in(size_t begin, size_t end) const {
  const auto word = [&](size_t i) { return words_.data() + (i - first_word_); };
  if (begin >= first_word_ && end <= end_word()) return Bits(word(begin), word(end));
  Bits result(end - begin);
  const size_t from = std::max(begin, first_word_);
  const size_t to = std::min(end, end_word());
  if (from < to) std::copy(word(from), word(to), &result[from - begin]);
  return result;
}

// Merges words [begin, end). Words that `other` lacks are copied, without a call of `combine`.
template <class Combine>
Days Days::combined(const Days& other, size_t begin, size_t end, Combine combine) const {
  if (begin >= end) return {};
  Bits words = words_in(begin, end);
  const size_t from = std::max(begin, other.first_word_);
  const size_t to = std::min(end, other.end_word());
  if (from < to) {
    const auto ours = std::span(words).subspan(from - begin, to - from);
    std::transform(ours.begin(), ours.end(), &other.words_[from - other.first_word_], ours.begin(),
                   combine);
  }
  return {begin, std::move(words)};
}

Days Days::operator&(const Days& other) const {
  if (shares_with(other)) return *this;
  return combined(other, std::max(first_word_, other.first_word_),
                  std::min(end_word(), other.end_word()), std::bit_and());
}

Days Days::operator|(const Days& other) const {
  if (empty()) return other;
  if (other.empty() || shares_with(other)) return *this;
  return combined(other, std::min(first_word_, other.first_word_),
                  std::max(end_word(), other.end_word()), std::bit_or());
}

Days Days::operator-(const Days& other) const {
  if (other.empty()) return *this;
  if (shares_with(other)) return {};
  return combined(other, first_word_, end_word(), [](uint64_t a, uint64_t b) { return a & ~b; });
}

bool Days::operator==(const Days& other) const {
  return first_word_ == other.first_word_ && std::ranges::equal(words_, other.words_);
}

std::vector<Day> Days::list() const {
  std::vector<Day> result(size_);
  Day* out = result.data();
  for_each([&](Day day) { *out++ = day; });
  return result;
}

}  // namespace mimsy
