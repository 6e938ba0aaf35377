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

// There must be at least one.
inline double median_of_sorted(std::span<const double> numbers) {
  return midpoint_of(numbers[(numbers.size() - 1) / 2], numbers[numbers.size() / 2]);
}

// Likewise. They may be in any order, and are left in any.
double median_of(std::span<double> numbers);

// The one that a sort would put at index n. They are left in any order.
double nth_of(std::span<double> numbers, size_t n);

}  // namespace mimsy
