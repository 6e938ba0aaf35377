// Where each of one date's values stands among them all.
#pragma once

#include "mimsy/series/pointwise.h"

namespace mimsy {

// Those that tie share their average rank.
struct Standing {
  // From 1 for the least.
  double from_bottom() const { return all - above - tied / 2.0; }
  // From 1 for the least, up to `count`.
  uint32_t quantile(uint32_t count) const {
    const auto passed = static_cast<double>(count * (2 * uint64_t{above} + tied));
    return count - static_cast<uint32_t>(passed / (2.0 * all));
  }

  uint32_t above;  // how many values are greater
  uint32_t tied;   // how many others tie with it
  uint32_t all;
};

// Calls visit(index, standing) for each index in `order`, which must go from the least value to the
// greatest. The visit may change the values.
template <class Visit>
void for_each_standing(std::span<const double> values, std::span<const uint32_t> order,
                       Visit visit) {
  const auto all = static_cast<uint32_t>(order.size());
  Values sorted(all);
  for (size_t i = 0; i < all; ++i) sorted[i] = values[order[all - 1 - i]];
  // From the greatest down. Those that exceed a value also exceed the lesser ones.
  uint32_t above = 0;
  uint32_t not_below = 0;
  for (uint32_t i = 0; i < all; ++i) {
    const double value = sorted[i];
    if (not_below == i) {
      above = i;
    } else {
      while (exceeds(sorted[above], value)) ++above;
    }
    not_below = std::max(not_below, i + 1);
    while (not_below < all && !exceeds(value, sorted[not_below])) ++not_below;
    visit(order[all - 1 - i], Standing{above, not_below - above - 1, all});
  }
}

}  // namespace mimsy
