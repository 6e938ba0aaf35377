// Vector sorts of finite numbers.
#include "mimsy/series/sorting.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>

namespace mimsy {
namespace {

const hwy::Sorter& sorter() {
  static const hwy::Sorter shared;
  return shared;
}

uint64_t ordered_bits(double number) {
  const auto bits = std::bit_cast<int64_t>(number);
  return bits ^ ((bits >> 63) | INT64_MIN);
}

}  // namespace

void sort_numbers(std::span<double> numbers) {
  sorter()(numbers.data(), numbers.size(), hwy::SortAscending());
}

// Each index rides in the low bits of its number. The few numbers that differ only there are put
// in order afterwards.
Indexes order_of(std::span<const double> numbers) {
  const uint64_t low_bits = std::bit_ceil(numbers.size()) - 1;
  Bits keys(numbers.size());
  for (size_t i = 0; i < keys.size(); ++i) keys[i] = (ordered_bits(numbers[i]) & ~low_bits) | i;
  sorter()(keys.data(), keys.size(), hwy::SortAscending());

  Indexes order(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) order[i] = keys[i] & low_bits;
  const auto less = [&](uint32_t a, uint32_t b) { return numbers[a] < numbers[b]; };
  for (size_t i = 1; i < order.size(); ++i) {
    if (!less(order[i], order[i - 1])) continue;
    const auto [first, end] =
        std::equal_range(keys.begin(), keys.end(), keys[i],
                         [=](uint64_t a, uint64_t b) { return (a | low_bits) < (b | low_bits); });
    std::sort(order.begin() + (first - keys.begin()), order.begin() + (end - keys.begin()), less);
  }
  return order;
}

}  // namespace mimsy
