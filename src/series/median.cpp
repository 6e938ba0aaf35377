// The median of each window. The series is sorted once. A window is then a set of ranks, in which
// the middle one moves by a place or two a day.
#include "mimsy/series/median.h"

#include "mimsy/series/sorting.h"

namespace mimsy {
namespace {

// A bit for each rank, and another for each word of those, to pass over empty stretches.
class RankSet {
 public:
  explicit RankSet(size_t size) : ranks_(words_for(size) + 1), words_(words_for(size / 64 + 2)) {}

  void flip(size_t rank) {
    const size_t word = rank / 64;
    const bool was_empty = ranks_[word] == 0;
    ranks_[word] ^= uint64_t{1} << (rank % 64);
    words_[word / 64] ^= uint64_t{was_empty || ranks_[word] == 0} << (word % 64);
  }

  // There must be such a rank.
  size_t first_from(size_t rank) const {
    if (const uint64_t rest = ranks_[rank / 64] >> (rank % 64)) {
      return rank + std::countr_zero(rest);
    }
    size_t word = rank / 64 + 1;
    while ((words_[word / 64] >> (word % 64)) == 0) word = (word | 63) + 1;
    word += std::countr_zero(words_[word / 64] >> (word % 64));
    return word * 64 + std::countr_zero(ranks_[word]);
  }

  size_t last_up_to(size_t rank) const {
    if (const uint64_t rest = ranks_[rank / 64] << (63 - rank % 64)) {
      return rank - std::countl_zero(rest);
    }
    size_t word = rank / 64 - 1;
    while ((words_[word / 64] << (63 - word % 64)) == 0) word = word / 64 * 64 - 1;
    word -= std::countl_zero(words_[word / 64] << (63 - word % 64));
    return word * 64 + 63 - std::countl_zero(ranks_[word]);
  }

 private:
  Bits ranks_;
  Bits words_;
};

}  // namespace

Series median(const Series& series, Window window) {
  const Indexes order = order_of(series.values.span());
  Indexes ranks(order.size());
  for (size_t rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;

  RankSet held(order.size());
  ptrdiff_t size = 0;
  size_t middle = 0;
  ptrdiff_t below = 0;  // how many of those held are under `middle`
  const auto change = [&](size_t index, ptrdiff_t by) {
    held.flip(ranks[index]);
    size += by;
    below += ranks[index] < middle ? by : 0;
  };
  size_t first = 0;
  size_t next = 0;
  return WindowWalk(series.days, window).map([&](size_t begin, size_t end) {
    while (next < end) change(next++, 1);
    while (first < begin) change(first++, -1);
    for (; below > (size - 1) / 2; --below) middle = held.last_up_to(middle - 1);
    middle = held.first_from(middle);
    for (; below < (size - 1) / 2; ++below) middle = held.first_from(middle + 1);
    const size_t upper = size % 2 == 1 ? middle : held.first_from(middle + 1);
    return midpoint_of(series.values[order[middle]], series.values[order[upper]]);
  });
}

}  // namespace mimsy
