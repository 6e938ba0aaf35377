// Sorts and medians of finite numbers.
#pragma once

#include "mimsy/series/bits.h"

namespace mimsy {

void sort_numbers(std::span<double> numbers);

// The indexes of the numbers, from the least to the greatest.
Indexes order_of(std::span<const double> numbers);

inline double midpoint_of(double low, double high) {
  return low == high ? low : low / 2 + high / 2;
}

// `numbers` must not be empty.
inline double median_of_sorted(std::span<const double> numbers) {
  return midpoint_of(numbers[(numbers.size() - 1) / 2], numbers[numbers.size() / 2]);
}

// `numbers` must not be empty. They may be in any order, and may be reordered.
double median_of(std::span<double> numbers);

// The number that a sort would put at index n. The numbers may be reordered.
double nth_of(std::span<double> numbers, size_t n);

}  // namespace mimsy
