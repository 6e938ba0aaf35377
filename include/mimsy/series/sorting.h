// Sorts and medians of finite numbers.
#pragma once

#include "mimsy/series/bits.h"

namespace mimsy {

void sort_numbers(std::span<double> numbers);

// The indexes of the numbers, from the least to the greatest.
Indexes order_of(std::span<const double> numbers);

inline double part_way(double low, double high, double fraction) {
  return low == high ? low : low * (1 - fraction) + high * fraction;
}

// A quantile of `count` numbers in order lies this far from the one at that index to the next.
inline std::pair<size_t, double> place_of_quantile(size_t count, double level) {
  const double place = level * static_cast<double>(count - 1);
  const auto index = static_cast<ptrdiff_t>(place + 1e-9);
  const double fraction = place - static_cast<double>(index);
  return {index, fraction < 1e-9 ? 0 : fraction};
}

// `numbers` must not be empty.
inline double median_of_sorted(std::span<const double> numbers) {
  return part_way(numbers[(numbers.size() - 1) / 2], numbers[numbers.size() / 2], 0.5);
}

// `numbers` must not be empty. They may be in any order, and may be reordered.
double quantile_of(std::span<double> numbers, double level);
inline double median_of(std::span<double> numbers) { return quantile_of(numbers, 0.5); }

// The number that a sort would put at index n. The numbers may be reordered.
double nth_of(std::span<double> numbers, size_t n);

}  // namespace mimsy
