// A set of days.
#include "mimsy/series/days.h"

#include <algorithm>
#include <cstring>
#include <functional>

namespace mimsy {

// The set that has words [begin, end). `fill` writes them, and gives the number of days.
template <class Fill>
Days Days::made(size_t begin, size_t end, Fill fill) {
  if (begin >= end) return {};
  Days days;
  days.storage_ = SharedBlock((end - begin) * sizeof(uint64_t));
  days.origin_ = begin;
  days.size_ = fill(days.storage_.data<uint64_t>());
  if (days.empty()) return {};
  while (*days.shared(begin) == 0) ++begin;
  while (*days.shared(end - 1) == 0) --end;
  days.range_ = {static_cast<Day>(begin * 64 + std::countr_zero(*days.shared(begin))),
                 static_cast<Day>(end * 64 - 1 - std::countl_zero(*days.shared(end - 1)))};
  return days;
}

Days::Days(size_t first_word, std::span<const uint64_t> words)
    : Days(made(first_word, first_word + words.size(), [&](uint64_t* out) {
        std::memcpy(out, words.data(), words.size_bytes());
        return count_bits(words);
      })) {}

Days Days::of(std::span<const Day> days) {
  if (days.empty()) return {};
  const auto [first, last] = std::ranges::minmax(days);
  const size_t first_word = first / 64;
  Bits words(last / 64 - first_word + 1);
  for (const Day day : days) set_bit(words, day - first_word * 64);
  return {first_word, words};
}

Days Days::all_in(DayRange range) {
  if (range.empty()) return {};
  return Days(range.first / 64, Bits(range.last / 64 - range.first / 64 + 1, ~uint64_t{0}))
      .between(range);
}

bool Days::contains(Day day) const {
  return range_.contains(day) && (*shared(day / 64) >> day % 64 & 1) != 0;
}

// This and at() count from the nearer end, so that a set's last days cost the same however long it
// is.
size_t Days::count_before(Day day) const {
  if (day <= first()) return 0;
  if (day > last()) return size_;
  const auto count = [&](Day from, Day to) {
    return count_bits_in(shared(from / 64), from % 64, to - from);
  };
  return day - first() <= last() - day ? count(first(), day) : size_ - count(day, last() + 1);
}

Day Days::at(size_t index) const {
  if (index == 0 || index + 1 == size_) return index == 0 ? first() : last();
  const bool is_early = index < size_ / 2;
  const Day end = is_early ? first() : last();
  return end + static_cast<Day>(
                   distance_to_bit(shared(end / 64), end % 64,
                                   static_cast<ptrdiff_t>(is_early ? index : index + 1 - size_)));
}

Days Days::stretch(DayRange range, size_t skipped, size_t size) const {
  Days part = *this;
  part.skipped_ = skipped;
  part.size_ = size;
  part.range_ = range;
  return part;
}

Days Days::slice(size_t begin, size_t end) const {
  if (begin >= end) return {};
  return stretch({at(begin), at(end - 1)}, skipped_ + begin, end - begin);
}

Days Days::between(DayRange range) const {
  range = overlap(range, range_);
  if (range.empty()) return {};
  if (range == range_) return *this;
  return slice(count_before(range.first), count_before(range.last + 1));
}

std::optional<size_t> Days::start_of(const Days& subset) const {
  if (storage_ == subset.storage_) return subset.skipped_ - skipped_;
  const size_t begin = count_before(subset.first());
  if (count_before(subset.last() + 1) - begin != subset.size()) return {};
  return begin;
}

Bits Days::mark(const Days& other) const {
  return extract_bits(other.words_in(first_word(), end_word()), words());
}

Indexes Days::indexes_of(const Days& other) const {
  Indexes indexes(other.size());
  rank_bits(other.words(), words_in(other.first_word(), other.end_word()),
            count_before(static_cast<Day>(other.first_word() * 64)), indexes.data());
  return indexes;
}

// With the gaps between days as runs of ones, adding a bit in a gap carries to the day after it.
Days Days::first_from(const Days& other) const {
  if (empty() || other.empty()) return {};
  const Words own = words();
  Words found = other.words_in(first_word(), end_word());
  uint64_t carry = other.first_word() < first_word() ? 1 : 0;
  for (size_t i = 0; i < found.size(); ++i) {
    const uint64_t gaps = ~own[i];
    const uint64_t sum = gaps + (found[i] & gaps);
    const uint64_t carried = sum + carry;
    carry = static_cast<uint64_t>(sum < gaps) | static_cast<uint64_t>(carried < sum);
    found[i] = own[i] & (found[i] | carried);
  }
  return {first_word(), found};
}

Days Days::pick(std::span<const uint64_t> marks, size_t skip) const {
  return made(first_word(), end_word(), [&](uint64_t* out) {
    copy_words(first_word(), end_word(), out);
    return deposit_bits(marks, skip, {out, word_count()});
  });
}

// Words [begin, end), numbered from the calendar's start, with zeros outside this set.
void Days::copy_words(size_t begin, size_t end, uint64_t* out) const {
  const size_t from = std::clamp(first_word(), begin, end);
  const size_t to = std::clamp(end_word(), from, end);
  if (to - from != end - begin) std::fill(out, out + (end - begin), 0);
  if (from == to) return;
  std::copy(shared(from), shared(to), out + (from - begin));
  out[from - begin] = word(from);
  out[to - 1 - begin] = word(to - 1);
}

Words Days::words_in(size_t begin, size_t end) const {
  Words words(end - begin);
  copy_words(begin, end, words.data());
  return words;
}

// Merges words [begin, end). Words that `other` lacks are copied, without a call of `combine`.
template <class Combine>
Days Days::combined(Combine combine, const Days& other, size_t begin, size_t end) const {
  return made(begin, end, [&](uint64_t* out) {
    copy_words(begin, end, out);
    const size_t first = std::max(begin, other.first_word());
    const size_t last = std::min(end, other.end_word()) - 1;
    uint64_t* ours = out + (first - begin);
    const uint64_t* theirs = other.shared(first);
    ours[0] = combine(ours[0], other.word(first));
    for (size_t i = 1; i < last - first; ++i) ours[i] = combine(ours[i], theirs[i]);
    if (last != first) ours[last - first] = combine(ours[last - first], other.word(last));
    return count_bits({out, end - begin});
  });
}

Days Days::operator&(const Days& other) const {
  const DayRange both = overlap(range_, other.range_);
  if (both.empty()) return {};
  if (storage_ != other.storage_)
    return combined(std::bit_and(), other, both.first / 64, both.last / 64 + 1);
  const size_t skipped = std::max(skipped_, other.skipped_);
  return stretch(both, skipped, std::min(skipped_ + size_, other.skipped_ + other.size_) - skipped);
}

Days Days::operator|(const Days& other) const {
  if (empty() || other.empty()) return empty() ? other : *this;
  const DayRange either = hull(range_, other.range_);
  if (storage_ == other.storage_) {
    const size_t skipped = std::min(skipped_, other.skipped_);
    const size_t size = std::max(skipped_ + size_, other.skipped_ + other.size_) - skipped;
    if (size <= size_ + other.size_) return stretch(either, skipped, size);
  }
  return combined(std::bit_or(), other, either.first / 64, either.last / 64 + 1);
}

Days Days::operator-(const Days& other) const {
  const DayRange both = overlap(range_, other.range_);
  if (both.empty()) return *this;
  if (storage_ == other.storage_ && both == range_) return {};
  return combined([](uint64_t a, uint64_t b) { return a & ~b; }, other, first_word(), end_word());
}

bool Days::operator==(const Days& other) const {
  return size_ == other.size_ && range_ == other.range_ &&
         (storage_ == other.storage_ || words() == other.words());
}

std::vector<Day> Days::list() const {
  std::vector<Day> result(size_);
  Day* out = result.data();
  for_each([&](Day day) { *out++ = day; });
  return result;
}

}  // namespace mimsy
